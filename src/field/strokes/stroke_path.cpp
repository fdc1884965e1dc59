#include "field/strokes/stroke_path.hpp"

#include <algorithm>

#include "base/exact.hpp"

namespace knoll {
namespace {

/// Adds points along the great circle to `to`, so many that straight lines between them stay close to the sphere.
void add_arc(std::vector<DVec3>& directions, const DVec3& to, double longest) {
  const DVec3 from = directions.back();
  if (length(to - from) <= longest) {
    directions.push_back(to);
    return;
  }
  add_arc(directions, unit(from + to, unit(cross(from, DVec3(0.6, 0.7, 0.3)))), longest);
  add_arc(directions, to, longest);
}

}  // namespace

StrokePath path_of(const StrokeSettings& settings, const Space& space, const Path& path, Diagnostics& faults) {
  const bool on_sphere = space.radius > 0;
  std::vector<DVec3> points;
  double radius = settings.radius.value_or(on_sphere ? 5 : 30);
  const double chord = 2 * sin_degrees(std::min(radius, 180.0) / 2);
  for (std::size_t i = 0; i < settings.points.size(); ++i) {
    const std::vector<double>& place = settings.points[i];
    if (!on_sphere) {
      const Stroke::Point at =
          per_axis({place.front(), place.size() == 3 ? place[1] : 0, place.back()}, space.dimensions);
      points.emplace_back(at[0], at[1], space.dimensions == 2 ? 0 : at[2]);
    } else if (place.size() != 2 || !is_on_globe(place[0], place[1])) {
      faults.push_back(
          {.message = "on a planet a point is [longitude, latitude]", .hint = globe_hint, .path = path / "points" / i});
    } else if (points.empty()) {
      points.push_back(direction_at(place[0], place[1]));
    } else {
      add_arc(points, direction_at(place[0], place[1]), 0.2 * std::sqrt(chord));
    }
  }
  if (on_sphere) {
    for (DVec3& point : points) point *= space.radius;
    radius = chord * space.radius;
  }
  if (points.empty()) points.emplace_back(0);
  if (points.size() == 1) points.push_back(points.front());
  return {std::move(points), radius};
}

}  // namespace knoll
