// What each release promised. The files under format-1/ and format-2/ never change; see docs/compatibility.md.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "recipe/reader.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"
#include "world/settings/digest.hpp"
#include "world/settings/presets.hpp"

namespace knoll::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::string library_folder = "\"$(dirname " + program("knoll") + ")/../lib\"";

/// Each line's first word, and the rest.
std::vector<std::pair<std::string, std::string>> lines_of(const fs::path& file) {
  std::vector<std::pair<std::string, std::string>> lines;
  std::istringstream text(contents(file));
  for (std::string first, rest; text >> first && std::getline(text, rest);) lines.emplace_back(first, rest);
  EXPECT_GT(lines.size(), 5U);
  return lines;
}

Outcome knoll_in(const fs::path& frozen, const Folder& folder, const std::string& arguments) {
  return folder.run(fmt::format("cd '{}' && {} {}", frozen.string(), program("knoll"), arguments));
}

void expect_hashes(const fs::path& frozen, const std::string& list) {
  const Folder folder;
  for (const auto& [hash, arguments] : lines_of(frozen / list)) {
    const Outcome outcome = knoll_in(frozen, folder, "hash" + arguments);
    EXPECT_EQ(outcome.out, hash + "\n") << arguments << '\n' << outcome.err;
  }
}

/// Where `now` has lost or changed something of `then`; empty if it has only gained. In a schema, limits may widen.
std::string loss_of(const json& then, const json& now, const std::string& key = {}) {
  // A tiled bake's id covers the version, so that the tiles of two versions are never mixed.
  if (key == "description" || key == "bake") return "";
  if (then.is_number() && (key == "minimum" || key == "minItems")) return now <= then ? "" : " has risen";
  if (then.is_number() && (key == "maximum" || key == "maxItems")) return now >= then ? "" : " has fallen";
  if (key == "type" && then.is_string() && std::find(now.begin(), now.end(), then) != now.end()) return "";
  if (then.is_object()) {
    for (const auto& item : then.items()) {
      const std::string& name = item.key();
      const std::string loss = now.contains(name) ? loss_of(item.value(), now[name], name) : " is gone";
      if (!loss.empty()) return fmt::format("/{}{}", name, loss);
    }
    return "";
  }
  if (!then.is_array() || !now.is_array()) return then == now ? "" : " was " + then.dump();
  // A game reads a choice by its position, so those keep their places.
  for (std::size_t i = 0; i < then.size(); ++i) {
    if (key == "files" && std::find(now.begin(), now.end(), then[i]) != now.end()) continue;
    const std::string loss = i < now.size() ? loss_of(then[i], now[i]) : " is gone";
    if (!loss.empty()) return fmt::format("/{}{}", i, loss);
  }
  return "";
}

class Compatibility : public testing::TestWithParam<int> {
 protected:
  const fs::path frozen = source_path(fmt::format("tests/compat/format-{}", GetParam()));
};

INSTANTIATE_TEST_SUITE_P(Format, Compatibility, testing::Values(1, 2));

TEST_P(Compatibility, ThePresetsOfTheReleaseGiveTheSameWorlds) { expect_hashes(frozen, "presets/hashes.txt"); }

TEST_P(Compatibility, EveryKeyChoiceAndPackOfTheReleaseGivesTheSameWorld) { expect_hashes(frozen, "hashes.txt"); }

/// A saved recipe may include these by name, so they are a part of its format.
TEST(FrozenRecipes, TheBuiltInIncludesHaveTheValuesOfTheRelease) {
  const auto values_of = [](std::string_view text) {
    Diagnostics faults;
    Digest digest;
    add_settings(digest, must(Recipe::parse(text, "")).read(faults));
    return digest.value();
  };
  std::set<std::uint64_t> seen;
  for (const auto& [folder, files] : {std::pair{"presets", presets()}, {"biomes", biome_library()}}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(source_path("tests/compat/format-2") / folder)) {
      if (entry.path().extension() != ".toml") continue;
      const auto file = std::ranges::find(files, entry.path().stem().string(), &EmbeddedFile::name);
      ASSERT_NE(file, files.end()) << entry.path();
      EXPECT_EQ(values_of(file->text), values_of(contents(entry.path()))) << entry.path();
      seen.insert(values_of(file->text));
    }
  }
  EXPECT_EQ(seen.size(), 20U);
}

/// A key that is added later needs a frozen recipe too, in a new folder.
TEST(FrozenRecipes, EveryKeyIsInAFrozenRecipe) {
  const auto identity = [](const Param& param) { return fmt::format("{}: {}", param.key, param.summary); };
  std::set<std::string> written;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source_path("tests/compat"))) {
    if (entry.path().extension() != ".toml" || entry.path().parent_path().filename() == "presets") continue;
    const Recipe recipe = must(Recipe::parse(contents(entry.path()), ""));
    Diagnostics faults;
    Settings settings = recipe.read(faults);
    for_each_param(describe(settings), {}, [&](const Param& param, const Path& path) {
      if (recipe.has(path)) written.insert(identity(param));
    });
  }
  Settings all;
  for_each_param(describe(all), {}, [&](const Param& param, const Path& path) {
    if (param.type == ParamType::named) param.by_name("a");
    for (std::size_t i = 0; param.items.append && i < std::max<std::size_t>(param.items.variants.size(), 1); ++i)
      param.items.append(i);
    EXPECT_TRUE(!param.get || written.contains(identity(param))) << path.text();
  });
}

TEST_P(Compatibility, NoKeyIsGoneNoDefaultHasChangedAndNoLimitHasNarrowed) {
  const json then = json::parse(contents(frozen / "recipe.schema.json"));
  json now = json::parse(recipe_schema());
  EXPECT_EQ(loss_of(then, now), "");
  now["properties"]["spacing"]["default"] = 2;
  EXPECT_EQ(loss_of(then, now), "/properties/spacing/default was 1");
}

TEST_P(Compatibility, EachBakeHasAllThatItHad) {
  const Folder folder;
  for (const auto& [name, arguments] : lines_of(frozen / "baked/commands.txt")) {
    const Outcome baked = knoll_in(frozen, folder, fmt::format("bake{} -o '{}'", arguments, (folder / name).string()));
    ASSERT_EQ(baked.code, 0) << baked.err;
    for (const fs::directory_entry& file : fs::directory_iterator(frozen / "baked" / name)) {
      const json now = json::parse(contents(folder / name / file.path().filename()));
      EXPECT_EQ(loss_of(json::parse(contents(file.path())), now), "") << file.path();
    }
  }
}

TEST_P(Compatibility, EveryCommandOptionAndSymbolIsStillThere) {
  const Folder folder;
  for (const auto& [command, options] : lines_of(frozen / "commands.txt")) {
    const Outcome help = folder.knoll(command + " --help");
    EXPECT_THAT(help.out, HasSubstr("knoll " + command));
    std::istringstream words(options);
    for (std::string option; words >> option;)
      EXPECT_THAT(help.out, testing::ContainsRegex(option + "[ ,|\n]")) << command;
  }
  const std::string symbols = folder.run("nm -D --defined-only " + library_folder + "/libknoll.so.0").out;
  for (const auto& line : lines_of(frozen / "symbols.txt")) EXPECT_THAT(symbols, HasSubstr(" T " + line.first + "\n"));
}

/// With the release's headers a game is as it was shipped, and with today's as it would be built again.
TEST_P(Compatibility, TheGamesOfTheReleaseRunWithTheirOwnHeadersAndWithTodaysAndLoadTheirLogs) {
  for (const fs::path& headers : {frozen / "include", source_path("include")}) {
    const Outcome outcome = Folder().run(
        fmt::format("{0} -std=c99 -Wall -pedantic -Werror -I'{2}' '{3}/game.c' -L{4} -lknoll -o c && "
                    "{1} -std=c++17 -I'{2}' '{3}/game.cpp' -L{4} -lknoll -o cpp && export LD_LIBRARY_PATH={4} && ./c "
                    "'{3}' && ./cpp",
                    "${CC:-cc} $CFLAGS", "${CXX:-c++} $CXXFLAGS", headers.string(), frozen.string(), library_folder));
    EXPECT_EQ(outcome.out, contents(frozen / "game.txt")) << outcome.err;
  }
}

}  // namespace
}  // namespace knoll::test
