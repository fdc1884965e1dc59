#pragma once

#include <limits>

#include "scene/image.hpp"

namespace knoll::imagery {

/// The value of a sample that has no data.
constexpr float unknown = std::numeric_limits<float>::quiet_NaN();

/// Replaces each NaN with a smooth surface that carries on the slopes around it, within the range of the other
/// samples, which stay as they are. There must be one at least.
void fill_voids(Grid<float>& grid);

}  // namespace knoll::imagery
