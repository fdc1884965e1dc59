#include "tools/projection.hpp"

#include <QLineF>
#include <algorithm>

#include "base/exact.hpp"
#include "base/segment.hpp"
#include "world/query/queries.hpp"

namespace knoll::editor {
namespace {

DVec2 in_picture(const QPointF& pixel, const QSizeF& size) {
  return {2 * pixel.x() / size.width() - 1, 1 - 2 * pixel.y() / size.height()};
}

}  // namespace

std::optional<QPointF> Projection::on_screen(const DVec3& point) const {
  const DVec3 offset = point - camera.eye;
  const double reach = camera.half_height * dot(offset, camera.forward);
  // Qt cannot draw to a point that is millions of pixels away.
  if (!(reach > 1e-3 * length(offset))) return std::nullopt;
  return QPointF((1 + dot(offset, camera.right()) / (reach * camera.aspect)) * size.width() / 2,
                 (1 - dot(offset, camera.up) / reach) * size.height() / 2);
}

DVec3 Projection::ray(const QPointF& pixel) const {
  const DVec2 place = in_picture(pixel, size);
  return unit(camera.ray(place.x, place.y));
}

double Projection::pixel_at(const DVec3& point) const {
  return 2 * camera.half_height * std::max(dot(point - camera.eye, camera.forward), 1e-6) / size.height();
}

std::optional<Pick> Projection::ground(const World& world, const QPointF& pixel, Scratch& scratch) const {
  return pick(world, camera, in_picture(pixel, size), scratch);
}

std::optional<DVec3> Projection::surface(const World& world, const QPointF& pixel, Scratch& scratch) const {
  const std::optional<Pick> bed = ground(world, pixel, scratch);
  if (!bed) return std::nullopt;
  const double depth =
      world.abilities().has_maps ? ground_at(world, std::array{bed->position}, scratch)[0].water_depth : 0;
  if (depth == 0) return bed->position;
  const DVec3 up = world.domain().compass(bed->position).up;
  return on_plane(pixel, bed->position + up * depth, up).value_or(bed->position);
}

std::optional<DVec3> Projection::on_plane(const QPointF& pixel, const DVec3& origin, const DVec3& normal) const {
  const DVec3 way = ray(pixel);
  const double distance = dot(origin - camera.eye, normal) / dot(way, normal);
  return distance > 0 && std::isfinite(distance) ? std::optional(camera.eye + way * distance) : std::nullopt;
}

bool Projection::is_beyond_horizon(const World& world, const DVec3& point) const {
  if (world.domain().curvature() == 0) return false;
  const double from_centre = distance_from_segment(-camera.eye, point - camera.eye);
  return from_centre < 0.995 * std::min(1 / world.domain().curvature(), length(point));
}

double Projection::pixels_to(std::span<const DVec3> line, const QPointF& pixel) const {
  double least = 1e30;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const std::optional<QPointF> from = on_screen(line[i > 0 ? i - 1 : 0]);
    const std::optional<QPointF> to = on_screen(line[i]);
    if (!from || !to) continue;
    const QPointF way = *to - *from;
    const double share = saturate(QPointF::dotProduct(pixel - *from, way) / QPointF::dotProduct(way, way));
    least = std::min(least, QLineF(*from + way * share, pixel).length());
  }
  return least;
}

}  // namespace knoll::editor
