#pragma once

#include "world/heights/height_sampler.hpp"

namespace knoll {

struct RaySegment {
  DVec3 origin;
  DVec3 direction;  ///< A unit vector.
  double length;
};

/// Where a ray first meets the finest mesh. It tests every triangle under its first 4,096 cells, and after those it
/// skips what lies well outside `heights`. It fails if the ray skims the ground for too long.
Result<std::optional<double>> distance_to_ground(const HeightDomain& domain, const HeightSampler& ground,
                                                 const Range& heights, const RaySegment& ray, Scratch& scratch);

}  // namespace knoll
