#include "world/query/surroundings.hpp"

#include <algorithm>
#include <cmath>

#include "base/exact.hpp"

namespace knoll {

DVec3 direction(const Compass& compass, double azimuth, double elevation) {
  const DVec3 level = compass.north * cos_degrees(azimuth) + compass.east * sin_degrees(azimuth);
  return level * cos_degrees(elevation) + compass.up * sin_degrees(elevation);
}

DVec3 sun_for(const World& world, const DVec3& eye) {
  const Look& look = world.settings().look;
  const Domain& domain = world.domain();
  // From orbit the sun is raised, because a low one would leave half of the disc in the dark.
  const double from_orbit = smoothstep(0.1, 1.0, domain.altitude(eye) * domain.curvature());
  return direction(domain.compass(eye), look.sun_azimuth,
                   mix(look.sun_elevation, 30 + look.sun_elevation * 2 / 3, from_orbit));
}

Surroundings surroundings_of(const World& world, const DVec3& eye, const DVec3& sun) {
  const Domain& domain = world.domain();
  const double altitude = domain.altitude(eye);
  // At a planet's very centre the curvature would be infinite.
  return {.look = world.look(),
          .sun = sun,
          .up = domain.compass(eye).up,
          .eye_altitude = altitude,
          .curvature = domain.curvature() / std::max(1 + domain.curvature() * altitude, 1e-3),
          .heights = world.height_range(),
          .is_in_space = !world.abilities().has_maps && world.look().air == 0,
          .sea_level = world.sea_level(),
          .metre = world.scale().to_game(1.0),
          .cell_angle = 0,
          .background = {}};
}

double view_distance(const World& world, const DVec3& eye) {
  const Look look = world.look();
  const double height = std::fabs(world.domain().altitude(eye) - world.height_range().low);
  const double curvature = world.domain().curvature();
  if (const std::optional<DVec3> box = world.domain().bounds().box; box && !look.view_distance)
    return length(eye) + length(*box);
  if (curvature > 0 && !look.view_distance) {
    // To the horizon, and on to the highest peak that can show above it.
    const auto to_horizon = [&](double above) { return std::sqrt(above * (2 / curvature + above)); };
    return to_horizon(height) + to_horizon(1.3 * world.height_range().width());
  }
  if (world.domain().bounds().size && !look.view_distance)
    return length(eye - world.domain().home()) + length(world.domain().home()) + 2 * world.height_range().width() +
           height;
  return look.view_distance.value_or(std::min(3 * look.haze_distance, 1e5 * world.domain().spacing(0)) + 3 * height);
}

}  // namespace knoll
