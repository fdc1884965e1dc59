#pragma once

#include "scene/loader.hpp"
#include "world/domain/height_domain.hpp"
#include "world/settings/recipe.hpp"

namespace knoll {

/// Makes the domain of a region. It takes the size from the recipe, or else from the first height image, and adjusts
/// `size` and `spacing` in `settings` so that the map is a whole number of cells.
std::unique_ptr<HeightDomain> bounded_map(Settings& settings, Scale scale, const Recipe& recipe, const Loader& loader,
                                          Diagnostics& faults);

}  // namespace knoll
