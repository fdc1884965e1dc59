#include "place/ground_rect.hpp"

#include <algorithm>

namespace knoll {

bool GroundRect::contains(const DVec3& point, const Compass& compass, double radius, double inset) const {
  if (radius > 0 && dot(point, compass.up) <= 0) return false;
  const DVec3 offset = radius > 0 ? unit(point) * radius : point - centre;
  const auto is_within = [&](double along, double side) {
    return along >= inset - side / 2 && along < side / 2 - inset;
  };
  return is_within(dot(offset, compass.east), size.x) && is_within(-dot(offset, compass.north), size.y);
}

std::vector<ChartRect> GroundRect::cover(const Chart& chart, double radius) const {
  const ChartPoint middle = chart.place_of(centre);
  if (radius > 0) {
    // Seen from above, ground toward the horizon is foreshortened: a chord is up to root 2 times as long as it looks.
    const double half = length(DVec3(size, 0)) / 2;
    return chart.around({middle.face, {middle.u, middle.u}, {middle.v, middle.v}},
                        std::min(half * (1 + half / (2 * radius)), 1.5 * radius));
  }
  const DVec2 half = size / (2 * chart.layout().cell) + 0.01;
  return {{middle.face, {middle.u - half.x, middle.u + half.x}, {middle.v - half.y, middle.v + half.y}}};
}

}  // namespace knoll
