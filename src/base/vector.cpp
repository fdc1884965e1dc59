#include "base/vector.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"

namespace knoll {

DVec3 direction_at(double longitude, double latitude) {
  const double across = cos_degrees(latitude);
  return DVec3(across * sin_degrees(longitude), sin_degrees(latitude), across * cos_degrees(longitude)) + 0.0;
}

Compass compass_for(const DVec3& up) {
  const DVec3 north = unit(cross(up, DVec3(1, 0, 0)), DVec3(0, 0, -1));
  return {cross(north, up), up, north};
}

Ball ball_around(std::span<const DVec3> points) {
  KNOLL_ASSERT(!points.empty());
  DVec3 low = points.front();
  DVec3 high = low;
  for (const DVec3& point : points) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
  }
  const DVec3 centre = (low + high) / 2.0;
  double furthest = 0;
  for (const DVec3& point : points) furthest = std::max(furthest, dot(point - centre, point - centre));
  return {centre, std::sqrt(furthest)};
}

Ball ball_around(const Ball& one, const Ball& other) {
  const double apart = length(other.centre - one.centre);
  if (apart + one.radius <= other.radius) return other;
  if (apart + other.radius <= one.radius) return one;
  const double radius = (apart + one.radius + other.radius) / 2;
  return {one.centre + (other.centre - one.centre) * ((radius - one.radius) / apart), radius};
}

DVec3 rotated(const DVec3& v, const std::array<float, 4>& rotation) {
  const DVec3 axis(rotation[0], rotation[1], rotation[2]);
  return v + cross(axis, cross(axis, v) + v * static_cast<double>(rotation[3])) * 2.0;
}

}  // namespace knoll
