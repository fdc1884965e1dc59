#include "stream/viewer.hpp"

#include <algorithm>
#include <cmath>

#include "base/exact.hpp"
#include "base/segment.hpp"

namespace knoll {

double Box::distance_to(const DVec3& point) const {
  const auto beyond = [&](int axis) {
    return std::max(std::fabs(dot(point - centre, axes[static_cast<std::size_t>(axis)])) - half[axis], 0.0);
  };
  return length(DVec3(beyond(0), beyond(1), beyond(2)));
}

Box box_of(const Chunk& chunk, const Compass& compass, double margin) {
  Box box{chunk.origin, {compass.east, compass.up, compass.north}};
  if (chunk.ground.positions.empty()) return {chunk.bounds.centre, box.axes, DVec3(chunk.bounds.radius + margin)};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 direction = box.axes[axis];
    Range span{1e300, -1e300};
    for (const Mesh* mesh : {&chunk.ground, &chunk.sea, &chunk.water, &chunk.roads.mesh}) {
      for (const Vec3& position : mesh->positions) {
        const double along = dot(position, direction);
        span = {std::min(span.low, along), std::max(span.high, along)};
      }
    }
    box.centre += box.axes[axis] * span.at(0.5);
    box.half[static_cast<int>(axis)] = span.width() / 2 + margin;
  }
  return box;
}

Frustum Frustum::of(const Camera& camera) {
  return {camera.forward, camera.up, DVec2(camera.aspect, 1) * camera.half_height};
}

DVec3 Viewer::way(double seconds) const {
  const DVec3 whole = velocity * seconds;
  return length(whole) > radius ? unit(whole) * radius : whole;
}

double Viewer::distance_to(const Box& box, const DVec3& way) const {
  const double here = box.distance_to(position);
  if (way == DVec3(0)) return here;
  return std::min(here, box.distance_to(position + way * nearest_share(box.centre - position, way)));
}

bool Viewer::sees(const Box& box, const DVec3& way) const {
  if (distance_to(box, way) > radius) return false;
  if (!frustum) return true;
  const auto reaches_inside = [&](const DVec3& inward, double slack) {
    double furthest = dot(box.centre - position, inward) + std::max(-dot(way, inward), 0.0) + slack;
    for (std::size_t axis = 0; axis < 3; ++axis)
      furthest += box.half[static_cast<int>(axis)] * std::fabs(dot(box.axes[axis], inward));
    return furthest >= 0;
  };
  const auto& [forward, up, spread, window] = *frustum;
  const DVec3 right = cross(forward, up);
  return reaches_inside(forward, 0) && reaches_inside(forward * spread.x + right, window.x) &&
         reaches_inside(forward * spread.x - right, window.x) && reaches_inside(forward * spread.y + up, window.y) &&
         reaches_inside(forward * spread.y - up, window.y);
}

double radius_with_water(const Chunk& chunk) {
  const DVec3 offset = chunk.origin - chunk.bounds.centre;
  double squared = 0;
  for (const Mesh* mesh : {&chunk.sea, &chunk.water}) {
    for (const DVec3 position : mesh->positions) squared = std::max(squared, dot(offset + position, offset + position));
  }
  return std::max(chunk.bounds.radius, std::sqrt(squared));
}

}  // namespace knoll
