#include "world/water/currents.hpp"

#include <algorithm>
#include <cmath>

#include "base/exact.hpp"

namespace knoll {
namespace {

/// A straight piece of a river, seen from above. Lengths are game metres from a chunk's origin.
struct Reach {
  DVec2 start;
  DVec2 way;
  double radius;  ///< Beyond this it moves no water.
  DVec2 velocity;
};

/// As in Manning's formula, speed grows with the root of the slope. Even a level river creeps along.
double speed_down(double fall, double run) { return std::min(0.5 + 7 * std::sqrt(std::max(fall, 0.0) / run), 4.0); }

}  // namespace

std::vector<Vec3> currents(std::span<const River> rivers, const Scale& scale, std::span<const Vec3> vertices,
                           const DVec3& origin) {
  if (vertices.empty()) return {};
  // The weighted sum of the velocities, and in Y that of the weights; then the greatest weight.
  std::vector<DVec3> sums(vertices.size(), DVec3(0));
  std::vector<double> nearness(vertices.size());
  const auto [west, east] = std::ranges::minmax(vertices, {}, [](const Vec3& vertex) { return vertex.x; });
  const auto add = [&, low = double{west.x}, high = double{east.x}](const Reach& reach) {
    const DVec2 middle = reach.start + reach.way / 2.0;
    const DVec2 half = DVec2(std::fabs(reach.way.x), std::fabs(reach.way.y)) / 2.0 + reach.radius;
    if (middle.x + half.x < low || middle.x - half.x > high) return;
    const auto first = std::ranges::partition_point(vertices, [&](const Vec3& at) { return at.z < middle.y - half.y; });
    for (auto at = first; at != vertices.end() && at->z <= middle.y + half.y; ++at) {
      const DVec2 offset = DVec2(at->x, at->z) - reach.start;
      const DVec2 aside = offset - reach.way * saturate(dot(offset, reach.way) / dot(reach.way, reach.way));
      const double weight = saturate(1 - dot(aside, aside) / (reach.radius * reach.radius));
      const auto i = static_cast<std::size_t>(at - vertices.begin());
      sums[i] += DVec3(reach.velocity.x, 1, reach.velocity.y) * (weight * weight);
      nearness[i] = std::max(nearness[i], weight);
    }
  };
  for (const River& river : rivers) {
    for (std::size_t i = 1; i < river.points.size(); ++i) {
      const RiverPoint& from = river.points[i - 1];
      const RiverPoint& to = river.points[i];
      const DVec2 way = to.place - from.place;
      const double run = std::sqrt(dot(way, way));
      if (run == 0) continue;
      add({.start = scale.to_game(from.place) - DVec2(origin.x, origin.z),
           .way = scale.to_game(way),
           .radius = scale.to_game(0.75 * to.width + run),
           .velocity = scale.to_game(way * (speed_down(from.level - to.level, run) / run))});
    }
  }
  std::vector<Vec3> flows(vertices.size(), Vec3(0));
  for (std::size_t i = 0; i < flows.size(); ++i) {
    if (sums[i].y > 0) flows[i] = DVec3(sums[i].x, 0, sums[i].z) * (nearness[i] / sums[i].y);
  }
  return flows;
}

}  // namespace knoll
