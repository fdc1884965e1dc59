#pragma once

// Noise that repeats at whole numbers, for textures. `cells` is how many cells span one repeat along each axis.

#include <array>

#include "base/hash.hpp"
#include "base/vector.hpp"

namespace knoll {

using Cells = std::array<int, 2>;

/// Octaves of gradient noise, mostly within -1..1.
float tiling_fractal(Vec2 at, Cells cells, int octaves, Random seed, float persistence = 0.55F);

/// A sample of cellular noise.
struct NearestPoint {
  Vec2 offset;  ///< From the nearest feature point, in cells.
  float distance;
  float margin;  ///< How much further away the second nearest point is; 0 on a border between cells.
  Random random;
};

/// Cellular (Worley) noise with one feature point in each cell.
NearestPoint tiling_cells(Vec2 at, Cells cells, Random seed);

}  // namespace knoll
