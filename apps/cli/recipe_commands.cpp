#include <fmt/format.h>

#include "base/limits.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "io/file_loader.hpp"
#include "io/files.hpp"
#include "open_world.hpp"
#include "reference/reference.hpp"
#include "world/persist/pack.hpp"
#include "world/settings/presets.hpp"

namespace knoll::cli {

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
  std::error_code error;
  if (!options.force && std::filesystem::is_regular_file(file, error)) {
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

Status upgrade_recipe(const Options& options) {
  const std::string& file = options.output;
  const Result<std::string> bytes = read_file(file, limits::recipe_bytes);
  if (!bytes) return failure(bytes);
  if (is_pack(*bytes))
    return failure(fmt::format("'{}' is a pack, which needs no upgrade", file),
                   "upgrade its recipe, and pack that again");
  Result<Recipe> recipe = Recipe::parse(*bytes, file);
  if (!recipe) return failure(recipe);
  Diagnostics ignored;
  const int before = recipe->read(ignored).format;
  const bool is_old = before < newest_format;
  return recipe->upgrade().and_then([&] { return is_old ? save_file(file, recipe->text()) : Status(); }).map([&] {
    print_remark(options,
                 is_old ? fmt::format("Upgraded {} from format {} to {}", file, before, newest_format)
                        : fmt::format("{} has the newest format already", file),
                 {{"file", file}, {"from", before}, {"to", newest_format}});
  });
}

Status write_pack(const Options& options) {
  std::error_code error;
  if (std::filesystem::equivalent(options.worlds[0], options.output, error))
    return failure(fmt::format("'{}' is the recipe itself", options.output), "give the pack another name");
  const Result<Pack> pack = open_recipe(options.worlds[0], options).and_then([&](const Source& source) {
    return pack_world(source.recipe, source.loader, jobs_for(options));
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
