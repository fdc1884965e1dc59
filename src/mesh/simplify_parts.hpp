#pragma once

// The steps of `simplify`.

#include <algorithm>

#include "mesh/delaunay.hpp"
#include "mesh/simplify.hpp"

namespace knoll {

/// The largest relative error of rounding a number to a float.
constexpr double float_rounding = 0x1p-24;

inline double largest_part(const DVec3& v) { return std::max({std::fabs(v.x), std::fabs(v.y), std::fabs(v.z)}); }
inline double sum_of_parts(const DVec3& v) { return std::fabs(v.x) + std::fabs(v.y) + std::fabs(v.z); }

/// Turns each SampleConstraint::ground into SampleConstraint::vertex, or inside a flat stretch into
/// SampleConstraint::none.
void settle_ground(const HeightGrid& relief, std::span<SampleConstraint> holds);

/// Sets SampleConstraint::vertex on the grid's corners, and on enough samples of each border to keep it within
/// `max_error`.
void settle_borders(const HeightGrid& relief, double max_error, std::span<SampleConstraint> holds);

/// What triangles are measured against.
struct ErrorContext {
  const HeightGrid& relief;
  double max_error;
  /// The heights of the samples that may yet become vertices, and NaN for the others. `padding` more follow the last.
  std::span<const float> open;

  static constexpr std::size_t padding = 16;
};

/// The candidate sample that is furthest from a triangle. A tie goes to the first sample in row order.
struct WorstSample {
  float error = -1;  ///< Negative if the triangle is good enough.
  GridPoint sample = {};
};

WorstSample flat_worst_sample(const ErrorContext& context, const GridTriangle& triangle);
WorstSample bent_worst_sample(const ErrorContext& context, const GridTriangle& triangle);

}  // namespace knoll
