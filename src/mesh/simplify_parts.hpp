#pragma once

// The steps of `simplify`.

#include <algorithm>

#include "mesh/delaunay.hpp"
#include "mesh/simplify.hpp"

namespace knoll {

/// The most that a number changes by, as a share of itself, when it becomes a float.
constexpr double float_rounding = 0x1p-24;

inline double largest_part(const DVec3& v) { return std::max({std::fabs(v.x), std::fabs(v.y), std::fabs(v.z)}); }
inline double sum_of_parts(const DVec3& v) { return std::fabs(v.x) + std::fabs(v.y) + std::fabs(v.z); }

/// Turns each Hold::ground into Hold::vertex, or inside a flat stretch into Hold::none.
void settle_ground(const Relief& relief, std::span<Hold> holds);

/// Makes vertices of the corners, and of as many samples of each border as its own error needs.
void settle_borders(const Relief& relief, double max_error, std::span<Hold> holds);

/// What triangles are measured against.
struct Gauge {
  const Relief& relief;
  double max_error;
  /// The heights of the samples that may yet become vertices, and NaN for the others. `padding` more follow the last.
  std::span<const float> open;

  static constexpr std::size_t padding = 16;
};

/// The sample that a triangle most needs. Of equals it is the first in the grid.
struct Misfit {
  float error = -1;  ///< Negative if the triangle is good enough.
  GridPoint sample = {};
};

Misfit flat_misfit(const Gauge& gauge, const GridTriangle& triangle);
Misfit bent_misfit(const Gauge& gauge, const GridTriangle& triangle);

}  // namespace knoll
