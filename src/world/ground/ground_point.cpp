#include "world/ground/ground_point.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace knoll {

void GroundPoint::blend_materials(const Paint& paint, const std::array<std::size_t, 3>& vertices, const DVec3& shares) {
  KNOLL_ASSERT(paint.stride <= weights.size());
  for (std::uint32_t index = 0; index < paint.stride; ++index) {
    const auto at = [&](std::size_t corner) { return paint.weights[vertices[corner] * paint.stride + index] / 255.0; };
    weights[index] = static_cast<float>(std::max(at(0) * shares.x + at(1) * shares.y + at(2) * shares.z, 0.0));
    if (weights[index] > weights[material]) material = index;
  }
}

// Möller and Trumbore's test. Each triangle is widened a little, so that no ray slips between two.
std::optional<double> intersect(const DVec3& origin, const DVec3& direction, const std::array<DVec3, 3>& corners) {
  const DVec3& corner = corners[0];
  const DVec3 first = corners[1] - corner;
  const DVec3 second = corners[2] - corner;
  const DVec3 across = cross(direction, second);
  const double determinant = dot(first, across);
  if (determinant == 0) return {};
  const DVec3 offset = origin - corner;
  const DVec3 other = cross(offset, first);
  const double a = dot(offset, across) / determinant;
  const double b = dot(direction, other) / determinant;
  constexpr double hair = 1e-7;
  if (a < -hair || b < -hair || a + b > 1 + hair) return {};
  return dot(second, other) / determinant;
}

}  // namespace knoll
