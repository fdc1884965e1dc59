#pragma once

// Vector kernels for the points of a height field's mesh. Each gives the same bits as the scalar maths that it names.

#include <array>
#include <span>

#include "base/vector.hpp"

namespace knoll {

/// Moves points, which are given axis by axis, to `unit(point) * radius`. None may be at the origin.
void onto_sphere(const std::array<std::span<double>, 3>& axes, double radius);

/// A grid of points with an apron of one sample round it, and the way up at each sample inside the apron.
struct GridWithApron {
  std::span<const DVec3> points;
  std::span<const Vec3> ups;
  std::size_t width;  ///< Without the apron.
};

/// The normal across each sample's four neighbours, and its `acos_degrees` against the way up.
void find_normals(const GridWithApron& grid, std::span<Vec3> normals, std::span<float> slopes);

/// Writes the points relative to `origin`, and returns their `ball_around`. There must be at least eight.
Ball localise(std::span<const DVec3> points, const DVec3& origin, std::span<Vec3> out);

}  // namespace knoll
