#pragma once

#include "world/heights/height_sampler.hpp"

namespace knoll {

struct RaySegment {
  DVec3 origin;
  DVec3 direction;  ///< A unit vector.
  double length;
};

/// The distance at which a ray first meets the finest mesh. Every triangle under the first 4,096 cells is tested. After
/// that, parts of the ray far above or below `heights` are skipped. Fails if the ray skims the ground for too long.
Result<std::optional<double>> distance_to_ground(const HeightDomain& domain, const HeightSampler& ground,
                                                 const Range& heights, const RaySegment& ray, Scratch& scratch);

}  // namespace knoll
