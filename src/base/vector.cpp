#include "base/vector.hpp"

#include <algorithm>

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
  DVec3 low = points.front();
  DVec3 high = low;
  for (const DVec3& point : points) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], point[axis]);
      high[axis] = std::max(high[axis], point[axis]);
    }
  }
  const DVec3 centre = (low + high) / 2.0;
  double furthest = 0;
  for (const DVec3& point : points) furthest = std::max(furthest, dot(point - centre, point - centre));
  return {centre, std::sqrt(furthest)};
}

}  // namespace knoll
