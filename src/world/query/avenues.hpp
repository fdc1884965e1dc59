#pragma once

#include <vector>

#include "world/world.hpp"

namespace knoll {

/// A place in the middle of a town's main road, in game metres.
struct AvenuePoint {
  DVec3 position;
  DVec3 along;   ///< The road's direction, toward the middle of the town.
  DVec3 inward;  ///< The vector from `position` to the middle of the town.
  DVec3 up;
};

/// Points a few metres apart along the main roads of the first town that has any.
std::vector<AvenuePoint> avenue_points(const World& world);

}  // namespace knoll
