#include "view/space_shots.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "view/scout.hpp"
#include "world/queries.hpp"
#include "world/volume.hpp"

namespace knoll {
namespace {

/// From as near as shows all of the points.
Camera framing(std::span<const DVec3> points, const DVec3& way, const DVec3& above, double field_of_view,
               double aspect) {
  Camera camera = Camera::looking(DVec3(0), way, above, field_of_view, aspect);
  const std::array across{camera.right(), camera.up};
  double depth = 1e300;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const double spread = 0.88 * camera.half_height * (axis == 0 ? aspect : 1);
    Range reach{1e300, -1e300};
    for (const DVec3& point : points) {
      reach = {std::min(reach.low, dot(point, across[axis]) + spread * dot(point, way)),
               std::max(reach.high, dot(point, across[axis]) - spread * dot(point, way))};
    }
    camera.eye += across[axis] * reach.at(0.5);
    depth = std::min(depth, -reach.width() / (2 * spread));
  }
  camera.eye += way * depth;
  return camera;
}

DVec3 up_of(const Object& object) {
  const DVec3 axis(object.rotation[0], object.rotation[1], object.rotation[2]);
  const DVec3 up(0, 1, 0);
  return unit(up + cross(axis, cross(axis, up) + up * static_cast<double>(object.rotation[3])) * 2.0);
}

std::vector<Object> buildings_of(const World& world, Scratch& scratch) {
  std::vector<Object> buildings;
  for (std::size_t rule = 0; rule < world.rules().size(); ++rule) {
    if (world.rules()[rule].footprint)
      std::ranges::copy(objects_among(world, rule, world.volume()->space().whole(), scratch),
                        std::back_inserter(buildings));
  }
  return buildings;
}

/// Over the edge of the first building's town, looking in.
Camera by_town(const World& world, std::vector<Object> buildings, double aspect) {
  const Compass compass = compass_for(up_of(buildings[0]));
  std::erase_if(buildings, [&](const Object& building) { return dot(up_of(building), compass.up) < 0.999; });
  DVec3 middle(0);
  for (const Object& building : buildings) middle += building.position / static_cast<double>(buildings.size());
  const DVec3 way = direction(compass, world.settings().look.sun_azimuth + 120, 0);
  double back = 0;
  for (const Object& building : buildings)
    back = std::max(back, dot(middle - building.position, way) + world.rules()[building.rule].reach);
  return Camera::looking(middle - way * (1.25 * back) + compass.up * (0.3 * back), way + compass.up * 0.27, compass.up,
                         68, aspect);
}

/// On open, gentle ground where the sun is low, looking across its light to the most that rises over the level.
Camera afoot(const World& world, const DVec3& sun, double aspect, Scratch& scratch) {
  const Density& density = world.volume()->density();
  const double scale = world.settings().world_scale;
  Camera best = Camera::looking(DVec3(0), DVec3(0, 0, -1), DVec3(0, 1, 0), 55, aspect);
  double best_score = -1e300;
  int tried = 0;
  for (const DVec3& landmark : density.landmarks) {
    const DVec3 up = density.up_at(landmark, scratch);
    const bool is_well_lit = world.settings().volume.up || std::fabs(dot(up, sun) - 0.45) < 0.15;
    if (!is_well_lit || ++tried > 24) continue;
    const GroundPoint ground = ground_at(world, std::array{landmark * scale}, scratch)[0];
    const DVec3 eye = ground.position + up * (2 * scale + 1.5 * world.domain().spacing(0));
    const auto clearance = [&](const DVec3& way) {
      const auto hit = cast_ray(world, eye, way, 150 * world.domain().spacing(0), scratch);
      return hit && *hit ? (*hit)->distance / world.domain().spacing(0) : 0;
    };
    if (clearance(sun) > 0 || clearance(up) > 0) continue;
    for (const double side : {-1.0, 1.0}) {
      const DVec3 way = unit(cross(up, sun), compass_for(up).east) * side;
      double score = 40 * dot(DVec3(ground.normal), up);
      for (const double dip : {0.0, 0.1, 0.2}) score += std::min(clearance(way - up * dip), 60.0);
      if (score > best_score) best = Camera::looking(eye, way - up * 0.1, up, 55, aspect);
      best_score = std::max(best_score, score);
    }
  }
  return best;
}

}  // namespace

Shot shot_in_space(const World& world, View view, double aspect) {
  const Look& look = world.settings().look;
  const Compass compass = world.domain().compass(DVec3(0));
  Shot shot{.camera = {}, .sun = direction(compass, look.sun_azimuth, look.sun_elevation), .subject = {}};
  Scratch scratch;
  const std::vector<Object> buildings = buildings_of(world, scratch);
  if (view == View::ground) {
    shot.camera = buildings.empty() ? afoot(world, shot.sun, aspect, scratch) : by_town(world, buildings, aspect);
    return shot;
  }
  const VoxelSpace& space = world.volume()->space();
  std::vector<DVec3> points = world.volume()->density().landmarks;
  if (points.empty()) points = {space.point_at(space.whole().low), space.point_at(space.cells)};
  // Towns that face each other are the subject, and are best seen from the level between them.
  const bool has_hanging =
      std::ranges::any_of(buildings, [](const Object& building) { return up_of(building).y < -0.5; });
  const DVec3 share(1, has_hanging && view == View::overview ? 0.62 : 1, 1);
  for (DVec3& point : points) point *= share * world.settings().world_scale;
  for (const Object& building : buildings)
    points.push_back(building.position + up_of(building) * world.rules()[building.rule].reach);

  shot.camera = view == View::top ? framing(points, -compass.up, compass.north, 36, aspect)
                                  : framing(points, direction(compass, look.sun_azimuth + 110, has_hanging ? -2 : -16),
                                            compass.up, has_hanging ? 55 : 36, aspect);
  return shot;
}

}  // namespace knoll
