#pragma once

#include "field/field.hpp"

namespace knoll {

/// From -1 at the south pole to 1 at the north pole, evenly by angle. A plane has its equator through the origin,
/// and its poles `pole_distance` to the north and south.
void sample_latitude(const Space& space, double pole_distance, Batch& batch, std::span<float> out);

}  // namespace knoll
