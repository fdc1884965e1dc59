#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

struct Block {
  std::string language;
  std::string text;
};

std::vector<Block> blocks_in(const fs::path& page) {
  std::vector<Block> blocks;
  bool is_inside = false;
  std::istringstream lines(contents(page));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("```")) {
      if (is_inside) blocks.back().text.append(line).push_back('\n');
      continue;
    }
    is_inside = !is_inside;
    if (is_inside) blocks.push_back({line.substr(3), {}});
  }
  return blocks;
}

std::vector<fs::path> pages() {
  std::vector<fs::path> found{source_path("README.md")};
  for (const auto& entry : fs::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") found.push_back(entry.path());
  }
  return found;
}

TEST(Manual, EveryRecipeThatItShowsCompilesAndEveryPartOfOneIsRead) {
  for (const fs::path& page : pages()) {
    for (const auto& [language, text] : blocks_in(page)) {
      if (language != "toml") continue;
      const bool is_whole = text.starts_with("format");
      std::string start = endless;
      if (text.starts_with("[[towns.")) start += "[[towns]]\n";
      if (!text.starts_with('[')) start += "[[sites]]\n";
      const Recipe recipe = must(Recipe::parse(is_whole ? text : start + text, page.filename().string()));
      Diagnostics faults;
      (void)recipe.read(faults);
      if (is_whole && text.find("file =") == std::string::npos)
        faults = must(World::compile(recipe, {}, {.is_draft = true})).warnings();
      EXPECT_EQ(all_text(faults), "") << page << '\n' << text;
    }
  }
}

TEST(Manual, EveryLinkLeadsToAFile) {
  for (const fs::path& page : pages()) {
    const std::string text = contents(page);
    for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      const std::string target = text.substr(at + 2, text.find_first_of(")#", at) - at - 2);
      EXPECT_TRUE(target.starts_with("http") || fs::exists(page.parent_path() / target)) << page << ": " << target;
    }
  }
}

TEST(Manual, TheTutorialCanBeFollowed) {
  const Folder folder;
  const std::string shell = "set -e; knoll() { " + program("knoll") + " \"$@\"; }\n";
  std::string recipe;
  for (const auto& [language, text] : blocks_in(source_path("docs/tutorial.md"))) {
    if (language == "toml") folder.write("isle.toml", recipe += text);
    if (language != "sh") continue;
    const Outcome outcome = folder.run(shell + text);
    EXPECT_EQ(outcome.code, 0) << text;
    EXPECT_EQ(outcome.err.find("warning"), std::string::npos) << outcome.err;
  }
  const nlohmann::json objects = nlohmann::json::parse(contents(folder / "baked/objects.json"))["objects"];
  EXPECT_EQ(std::ranges::count_if(objects, [](const nlohmann::json& object) { return object["rule"] == "camp"; }), 2);
  EXPECT_GT(objects.size(), 500U);
}

}  // namespace
}  // namespace knoll::test
