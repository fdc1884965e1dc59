#pragma once

#include "scene/raster.hpp"
#include "world/world.hpp"

namespace knoll {

/// Where the samples of an atlas's map lie: in the coordinates of the map that the world was made from, or at a
/// planet's longitudes and latitudes, or else in game metres east and north.
Georeference place_of_map(const World& world, const Atlas& atlas);

}  // namespace knoll
