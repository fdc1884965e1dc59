#pragma once

#include <string>

#include "options.hpp"

namespace knoll::cli {

/// A recipe with `--seed` and `--set` applied, and the way to its files.
struct Source {
  Recipe recipe;
  Loader loader;
};

/// `name` is a file if there is one, else a preset.
Result<Source> open_recipe(const std::string& name, const Options& options, bool presets_only = false);

/// With the command's threads, progress bar and limit on memory.
CompileOptions compile_options(const Options& options);

/// Compiles the command's one world, and prints its warnings.
Result<World> open_world(const Options& options);

}  // namespace knoll::cli
