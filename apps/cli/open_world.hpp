#pragma once

#include <string>

#include "bake/store/inputs.hpp"
#include "options.hpp"

namespace knoll::cli {

/// A recipe with `--seed` and `--set` applied, and the loader for the files that it refers to.
struct Source {
  Recipe recipe;
  Loader loader;
  InputFiles inputs = {};  ///< The recipe or pack, and all that the recipe names, both before and after `--set`.
};

/// Opens the recipe or pack at `name` if that file exists, and otherwise the preset of that name.
Result<Source> open_recipe(const std::string& name, const Options& options, bool presets_only = false);

/// Compile options with the command's thread count, progress bar and memory limit.
CompileOptions compile_options(const Options& options);

/// Compiles a world, and prints its warnings.
Result<World> compile_world(const Source& source, const Options& options);

}  // namespace knoll::cli
