#pragma once

#include "scene/loader.hpp"
#include "world/domain/height_domain.hpp"
#include "world/settings/recipe.hpp"

namespace knoll {

/// The domain of a region. It settles `size` and `spacing`, from the recipe or its first image, at whole cells.
std::unique_ptr<HeightDomain> bounded_map(Settings& settings, Scale scale, const Recipe& recipe, const Loader& loader,
                                          Diagnostics& faults);

}  // namespace knoll
