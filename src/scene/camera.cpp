#include "scene/camera.hpp"

#include "base/exact.hpp"

namespace knoll {

Camera Camera::looking(const DVec3& eye, const DVec3& direction, const DVec3& above, double field_of_view,
                       double aspect) {
  const DVec3 forward = unit(direction);
  return {eye, forward, cross(unit(cross(forward, above)), forward),
          sin_degrees(field_of_view / 2) / cos_degrees(field_of_view / 2), aspect};
}

bool Camera::sees(const Ball& ball) const {
  const DVec3 offset = ball.centre - eye;
  const auto is_within = [&](const DVec3& axis, double half) {
    return std::fabs(dot(offset, axis)) - dot(offset, forward) * half <= ball.radius * std::sqrt(1 + half * half);
  };
  return is_within(up, half_height) && is_within(right(), half_height * aspect);
}

}  // namespace knoll
