#pragma once

// Marching cubes. A sample is solid if it is above 0.

#include <algorithm>
#include <span>

#include "base/scratch.hpp"
#include "scene/chunk.hpp"

namespace knoll {

/// The samples at the corners of `cube_cells` cells a side, with one more all round for the normals.
struct CubeSamples {
  const float* first;                     ///< At the low corner of the first cell.
  std::array<std::ptrdiff_t, 3> strides;  ///< The first is 1.

  /// The negated gradient at a sample, by central differences. It points out of the solid, and is not normalised.
  [[nodiscard]] Vec3 outward(std::ptrdiff_t sample) const {
    const float* const at = first + sample;
    return {at[-1] - at[1], at[-strides[1]] - at[strides[1]], at[-strides[2]] - at[strides[2]]};
  }
};

/// Where a vertex lies: between two samples, which are given as offsets from the first.
struct Crossing {
  std::int32_t from;
  std::int32_t to;
  float share;
};

/// Where the surface crosses an edge, as a share of the edge. The share stays away from 0 and 1, where vertices of
/// different edges would coincide. Adding and subtracting 2^11 rounds it to a multiple of 1/4096, so that a float holds
/// the position exactly, relative to the corner of either cube that shares the vertex.
inline float share_between(float from, float to) {
  constexpr float margin = 1.0F / 64;
  constexpr float rounder = 0x1p11F;
  return (std::min(std::max(from / (from - to), margin), 1 - margin) + rounder) - rounder;
}

struct Isosurface {
  Mesh mesh;  ///< Positions are relative to the cube's low corner.
  /// Each `coarse` seam lies flat in its side of the cube, and fills the gap between this surface's border and the
  /// border of a neighbour with cells twice as wide. The `level` seams are empty.
  Seams seams;
  std::vector<Crossing> crossings;  ///< One for each vertex.
};

/// Cubes that share a face of samples have the same vertices there. Together they are closed and manifold, wind
/// anticlockwise from outside, and have no face without area.
Isosurface isosurface(const CubeSamples& samples, float cell, Scratch& scratch);

struct CellVertex {
  DVec3 position;  ///< In cells.
  Crossing crossing;
};

/// The triangles that `isosurface` gives the first cell, three corners each. It reads only that cell's samples.
std::vector<CellVertex> cell_triangles(const CubeSamples& samples);

}  // namespace knoll
