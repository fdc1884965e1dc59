#include "world/color_map/map_view.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "world/domain/bounds.hpp"
#include "world/heights/height_ground.hpp"

namespace knoll {
namespace {

GroundRect whole_area_of(const Domain& domain) {
  const WorldBounds bounds = domain.bounds();
  if (bounds.radius > 0) return {domain.home(), DVec2(2, 1) * (pi * bounds.radius)};
  KNOLL_ASSERT(bounds.size || bounds.box);
  return {domain.home(), bounds.size ? *bounds.size : DVec2(bounds.box->x, bounds.box->z)};
}

}  // namespace

MapView::MapView(const World& world, const ColorMapRequest& request)
    : width(request.width),
      rows(request.rows),
      ceiling(world.abilities().has_voxels ? request.ceiling : ColorMapRequest().ceiling),
      world_(world),
      bounds_(world.domain().bounds()),
      is_globe_(!request.area && bounds_.radius > 0),
      area_(request.area ? *request.area : whole_area_of(world.domain())),
      compass_(world.domain().compass(area_.centre)),
      step_(area_.size / DVec2(width, rows)) {}

DVec3 MapView::project(const DVec3& point) const {
  const double radius = bounds_.radius;
  DVec2 offset(point.x - area_.centre.x, point.z - area_.centre.z);
  if (is_globe_) {
    const DVec2 degrees(atan2_degrees(point.x, point.z), -atan2_degrees(point.y, length(DVec2(point.x, point.z))));
    offset = degrees * (radius * pi / 180);
  } else if (radius > 0) {
    const DVec3 up = unit(point);
    offset = dot(up, compass_.up) > 0 ? DVec2(dot(up, compass_.east), -dot(up, compass_.north)) * radius : DVec2(1e30);
  }
  return {(offset + area_.size / 2.0) / step_, radius > 0 ? length(point) - radius : point.y};
}

DVec2 MapView::pixels_a_metre(const DVec3& point) const {
  if (bounds_.radius == 0) return 1.0 / step_;
  const double from_axis = is_globe_ ? length(DVec2(point.x, point.z)) : length(point);
  return bounds_.radius / (step_ * DVec2(std::max(from_axis, 1e-9), std::max(length(point), 1e-9)));
}

float MapView::coverage(std::size_t column, std::size_t row) const {
  const DVec2 offset = offset_of(DVec2(column, row) + 0.5);
  if (bounds_.radius > 0 && !is_globe_)
    return static_cast<float>(saturate(0.5 + (bounds_.radius - length(offset)) / pixel()));
  if (!bounds_.size) return 1;
  const DVec2 place = offset + DVec2(area_.centre.x, area_.centre.z);
  const auto inside = [&](int axis) {
    return saturate(0.5 + std::min(place[axis], (*bounds_.size)[axis] - place[axis]) / step_[axis]);
  };
  return static_cast<float>(inside(0) * inside(1));
}

Sheet MapView::sheet() const {
  const HeightDomain& domain = world_.heights().domain();
  const double radius = bounds_.radius;
  Sheet sheet{width, rows, pixel()};
  if (radius > 0 && !is_globe_) {
    sheet.positions = [this, &domain, radius](const Window& window, Scratch& scratch) {
      const Buffer<DVec3> points = scratch.take<DVec3>(window.width * window.rows);
      for (std::size_t i = 0; i < points.size(); ++i) {
        const std::size_t row = i / window.width;
        const DVec2 at = offset_of(DVec2(window.column, window.row) + DVec2(i % window.width, row) + 0.5) / radius;
        points[i] = compass_.east * at.x - compass_.north * at.y + compass_.up * std::sqrt(saturate(1 - dot(at, at)));
      }
      return domain.project(points, scratch);
    };
    return sheet;
  }
  // The domain's sheet gets one more column and row, so that even a single pixel has a step to the next.
  DVec2 first = offset_of(DVec2(0.5));
  DVec2 last = offset_of(DVec2(width, rows) + 0.5);
  Area area{{area_.centre.x + first.x, area_.centre.x + last.x}, {area_.centre.z + first.y, area_.centre.z + last.y}};
  if (is_globe_) {
    first *= 180 / (pi * radius);
    last *= 180 / (pi * radius);
    area = {{first.x, last.x}, {-last.y, -first.y}};
  }
  sheet.positions = domain.map_sheet(area, width + 1, rows + 1).positions;
  return sheet;
}

std::vector<CellBox> MapView::boxes() const {
  const Domain& domain = world_.domain();
  std::vector<CellBox> boxes;
  if (is_globe_ || (bounds_.radius > 0 && length(area_.size) > 2 * bounds_.radius)) {
    for (const ChunkKey& face : domain.roots(domain.home(), 0)) boxes.push_back(domain.cells_of(face));
    return boxes;
  }
  // The margin is for objects that stand outside the map and reach into it.
  double margin = 0;
  for (const ObjectRule& rule : world_.rules()) margin = std::max(margin, rule.reach);
  margin = std::min(margin, 128 * domain.spacing(0));
  for (const CellBox& box : domain.cells_under(domain.recipe_area({area_.centre, area_.size + 2 * margin}))) {
    if (!bounds_.size) {
      boxes.push_back(box);
    } else if (const std::optional<ChartRect> part = on_map(domain, box)) {
      boxes.push_back({*part});
    }
  }
  return boxes;
}

double MapView::area() const {
  const double shown = area_.size.x * area_.size.y;
  if (bounds_.radius > 0) return std::min(shown, 4 * pi * bounds_.radius * bounds_.radius);
  return bounds_.size ? std::min(shown, bounds_.size->x * bounds_.size->y) : shown;
}

}  // namespace knoll
