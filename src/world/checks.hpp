#pragma once

#include "world/recipe.hpp"

namespace knoll {

/// Adds the faults that lie between keys, and that need no field or file to be found.
void check_settings(const Settings& settings, const Recipe& recipe, Diagnostics& faults);

}  // namespace knoll
