#pragma once

#include <string>
#include <vector>

#include "world/world.hpp"

namespace knoll::test {

/// A small recipe that is written by edits in place, from the parameter declarations alone.
struct RandomRecipe {
  Recipe recipe;
  std::vector<std::pair<Path, std::string>> values;  ///< What was set, as TOML.
};

/// Half of its numbers are at a limit. Each value suits its key, but some may clash with each other.
RandomRecipe random_recipe(Kind kind, Random seed);

/// Removes whatever the compiler objects to until the recipe makes a world. It fails if that does not help.
Result<World> compile_mended(Recipe& recipe, const Loader& loader);

}  // namespace knoll::test
