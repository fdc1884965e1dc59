#include <fmt/format.h>

#include "bake/store/inputs.hpp"
#include "base/limits.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "io/files.hpp"
#include "io/loader/file_loader.hpp"
#include "open_world.hpp"
#include "reference/reference.hpp"
#include "world/persist/pack.hpp"
#include "world/settings/presets.hpp"

namespace knoll::cli {
namespace {

struct Upgrade {
  std::string file;
  int former_format;
  Recipe recipe;
};

Result<Upgrade> upgrade_of(const std::string& file) {
  namespace fs = std::filesystem;
  const Result<std::string> bytes = read_file(file, limits::recipe_bytes);
  if (!bytes) return failure(bytes);
  if (is_pack(*bytes))
    return failure(fmt::format("'{}' is a pack, and not a recipe", file), "an old pack opens as it is");
  Result<Recipe> recipe = Recipe::parse(*bytes, file);
  if (!recipe) return failure(recipe);
  Diagnostics ignored;
  const int format = recipe->read(ignored).format;
  if (const Status status = recipe->upgrade(); !status) return failure(status);
  if (format < newest_format && (fs::status(file).permissions() & fs::perms::owner_write) == fs::perms::none)
    return failure(fmt::format("'{}' is read-only", file), "check it out, or make it writable");
  return Upgrade{file, format, std::move(*recipe)};
}

}  // namespace

Status list_presets(const Options& options) {
  std::string text;
  Json json = Json::array();
  for (const EmbeddedFile& preset : presets()) {
    Diagnostics faults;
    const std::string kind = name_of(Recipe::parse(preset.text, "")->read(faults).kind);
    text += fmt::format("{:<13}{:<9}{}\n", preset.name, kind, summary_of(preset));
    json.push_back({{"name", preset.name}, {"kind", kind}, {"summary", summary_of(preset)}});
  }
  print_result(options, text, json);
  return {};
}

Status write_recipe(const Options& options) {
  const Result<Source> source = open_recipe(options.worlds[0], options, true);
  if (!source) return failure(source);
  const std::filesystem::path file = options.output.empty() ? options.worlds[0] + ".toml" : options.output;
  InputFiles inputs;
  inputs.add_named_in(source->recipe, file.parent_path());
  if (Status status = inputs.check_not_input(file); !status) return status;
  std::error_code error;
  if (!options.force && std::filesystem::is_regular_file(reached_path(file), error)) {
    return failure(fmt::format("'{}' exists already", file.string()),
                   "choose another name, or replace it with --force");
  }
  CompileOptions draft = compile_options(options);
  draft.is_draft = true;
  return World::compile(source->recipe, file_loader(file.parent_path()), draft)
      .and_then([&](const World&) { return save_file(file, source->recipe.text()); })
      .map([&] { print_remark(options, "Wrote " + file.string(), {{"file", file.string()}}); });
}

Status check_recipes(const Options& options) {
  Diagnostics all;
  for (const std::string& name : options.worlds) {
    const Result<World> world = open_recipe(name, options).and_then([&](const Source& source) {
      return World::compile(source.recipe, source.loader, compile_options(options));
    });
    const Diagnostics& found = world ? world->warnings() : world.error();
    all.insert(all.end(), found.begin(), found.end());
    if (world) print_remark(options, name + ": ok", {});
  }
  if (has_errors(all)) return tl::unexpected(all);
  print_faults(options, all);
  print_result(options, "", to_json(all));
  return {};
}

Status upgrade_recipes(const Options& options) {
  // All are upgraded in memory first, so that a fault in one leaves every file as it was.
  std::vector<Upgrade> upgrades;
  Diagnostics faults;
  for (const std::string& file : options.worlds) {
    Result<Upgrade> upgrade = upgrade_of(file);
    if (upgrade) upgrades.push_back(std::move(*upgrade));
    if (!upgrade) faults.insert(faults.end(), upgrade.error().begin(), upgrade.error().end());
  }
  if (!faults.empty()) return tl::unexpected(std::move(faults));

  std::string text;
  Json files = Json::array();
  for (const auto& [file, format, recipe] : upgrades) {
    if (format == newest_format) {
      text += fmt::format("{} has the newest format already\n", file);
    } else {
      if (Status status = save_file(file, recipe.text()); !status) return status;
      text += fmt::format("Upgraded {} from format {} to {}\n", file, format, newest_format);
    }
    files.push_back({{"file", file}, {"from", format}, {"to", newest_format}});
  }
  print_remark(options, text, {{"files", files}});
  return {};
}

Status write_pack(const Options& options) {
  const Result<Pack> pack = open_recipe(options.worlds[0], options).and_then([&](const Source& source) {
    return check_output(options.output, {"a pack", is_pack}, source.inputs, options.force).and_then([&] {
      return pack_world(source.recipe, source.loader, jobs_for(options));
    });
  });
  if (!pack) return failure(pack);
  print_faults(options, pack->warnings);
  return save_file(options.output, pack->bytes).map([&] {
    print_remark(options,
                 fmt::format("Wrote {}: the recipe and {} file{}, in {} bytes", options.output, pack->files,
                             pack->files == 1 ? "" : "s", pack->bytes.size()),
                 {{"file", options.output}, {"files", pack->files}, {"bytes", pack->bytes.size()}});
  });
}

Status print_reference(const Options& options) {
  const std::string text = recipe_reference();
  print_result(options, text, text);
  return {};
}

Status print_schema(const Options& /*options*/) {
  // The schema is JSON already, so --json makes no difference.
  print_result({}, recipe_schema(), {});
  return {};
}

}  // namespace knoll::cli
