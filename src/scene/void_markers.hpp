#pragma once

#include "base/values.hpp"
#include "scene/image.hpp"

namespace knoll {

/// The least and greatest number. If every pixel is a void (NaN), `low` is greater than `high`.
Range extremes_of(const Grid<float>& numbers);

/// Makes voids of the least or the greatest height, where it is a marker such as -9999 that the file does not declare.
/// Each height is `offset + scale * stored`, and a marker is known by the number that was stored.
void void_markers(Grid<float>& heights, double scale = 1, double offset = 0);

}  // namespace knoll
