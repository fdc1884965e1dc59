#pragma once

#include <limits>

#include "scene/image.hpp"

namespace knoll::imagery {

/// The value of a sample that has no data.
constexpr float unknown = std::numeric_limits<float>::quiet_NaN();

/// Replaces each NaN with a smooth surface that continues the slopes around it, clamped to the range of the known
/// samples. The known samples do not change, and there must be at least one.
void fill_voids(Grid<float>& grid);

}  // namespace knoll::imagery
