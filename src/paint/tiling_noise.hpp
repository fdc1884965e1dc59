#pragma once

// Noise that repeats at whole numbers, for textures. `cells` is how many cells span one repeat along each axis.

#include <array>

#include "base/hash.hpp"
#include "base/vector.hpp"

namespace knoll {

using Cells = std::array<int, 2>;

/// Octaves of gradient noise, mostly within -1..1.
float tiling_fractal(Vec2 at, Cells cells, int octaves, Random seed, float persistence = 0.55F);

struct NearestPoint {
  Vec2 offset;  ///< From the point, in cells.
  float distance;
  float margin;  ///< How much further the second nearest is.
  Random random;
};

NearestPoint tiling_cells(Vec2 at, Cells cells, Random seed);

}  // namespace knoll
