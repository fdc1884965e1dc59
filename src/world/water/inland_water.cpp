#include "world/water/inland_water.hpp"

#include <algorithm>

#include "base/exact.hpp"

namespace knoll {

Probe InlandWater::probe_ground(const DVec3& foot, Probe probe) const {
  probe.room = std::min(probe.room, distance_to_water(foot));
  probe.is_dry = probe.is_dry && probe.room >= 0;
  return probe;
}

std::vector<float> InlandWater::distances_to_water(std::span<const DVec3> feet) const {
  std::vector<float> distances(feet.size());
  std::ranges::transform(feet, distances.begin(), [this](const DVec3& foot) { return distance_to_water(foot); });
  return distances;
}

double InlandWater::dryness_at(const DVec3& foot) const {
  // It starts just outside the ground that probes call dry, so that it is above 0 on all of that.
  return smoothstep(-0.3, 4.0, distance_to_water(foot) / cell());
}

DVec2 map_place_of(const DVec3& foot, bool is_planet) {
  if (!is_planet) return {foot.x, foot.z};
  return {atan2_degrees(foot.x, foot.z), atan2_degrees(foot.y, length(DVec2(foot.x, foot.z)))};
}

Waters in_game_metres(Waters waters, const Domain& domain) {
  const Scale& scale = domain.scale();
  // A planet's places are angles.
  const Scale across = domain.curvature() > 0 ? Scale() : scale;
  for (River& river : waters.rivers) {
    for (RiverPoint& point : river.points)
      point = {across.to_game(point.place), scale.to_game(point.level), scale.to_game(point.width)};
  }
  for (Lake& lake : waters.lakes) {
    lake.level = scale.to_game(lake.level);
    for (DVec2& point : lake.outline) point = across.to_game(point);
  }
  return waters;
}

std::vector<DVec3> currents_at(const InlandWater& water, const Domain& domain, std::span<const DVec3> points,
                               double stride) {
  if (points.empty()) return {};
  std::vector<DVec3> feet(points.size());
  std::ranges::transform(points, feet.begin(),
                         [&](const DVec3& point) { return domain.scale().to_recipe(domain.anchor(point)); });
  std::vector<DVec3> flows = currents(water.reaches_near(ball_around(feet), stride), feet);
  for (DVec3& flow : flows) flow = domain.scale().to_game(flow);
  return flows;
}

}  // namespace knoll
