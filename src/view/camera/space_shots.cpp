#include "view/camera/space_shots.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "view/camera/view_finder.hpp"
#include "world/query/avenues.hpp"
#include "world/query/queries.hpp"
#include "world/volume/voxel_ground.hpp"

namespace knoll {
namespace {

/// A camera that looks along `way`, from as close as it can get with all points in frame.
Camera framing(std::span<const DVec3> points, const DVec3& way, const DVec3& above, double field_of_view,
               double aspect) {
  KNOLL_ASSERT(!points.empty());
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

DVec3 up_of(const Object& object) { return unit(rotated({0, 1, 0}, object.rotation)); }

std::vector<Object> buildings_of(const World& world, Scratch& scratch) {
  std::vector<Object> buildings;
  for (std::size_t rule = 0; rule < world.rules().size(); ++rule) {
    if (world.rules()[rule].footprint)
      std::ranges::copy(world.objects(rule, cell_box_of(world.voxels().space().whole()), scratch),
                        std::back_inserter(buildings));
  }
  return buildings;
}

/// A camera on a town's main road that looks toward the centre, with the sun behind it and to one side. It tilts up if
/// another town hangs overhead.
Camera street_camera(const World& world, std::span<const AvenuePoint> points, std::span<const Object> buildings,
                     const DVec3& sun, double aspect, Scratch& scratch) {
  KNOLL_ASSERT(!points.empty());
  double radius = 0;
  for (const AvenuePoint& point : points) radius = std::max(radius, length(point.inward));
  const AvenuePoint& best = *std::ranges::max_element(points, {}, [&](const AvenuePoint& point) {
    double crowding = 0;
    for (const Object& building : buildings) {
      const DVec3 to = building.position - point.position;
      if (dot(to, point.along) > -0.3 * length(to))
        crowding = std::max(crowding, (world.rules()[building.rule].reach + radius / 6) / (length(to) + radius / 50));
    }
    return 3 * dot(point.along, unit(point.inward)) - 2 * std::fabs(length(point.inward) / radius - 0.8) -
           0.7 * std::fabs(dot(point.along, sun) + 0.5) - 0.6 * crowding;
  });
  const bool has_hanging =
      std::ranges::any_of(buildings, [&](const Object& building) { return dot(up_of(building), best.up) < -0.5; });
  const DVec3 lift = best.up * (world.scale().to_game(3.0));
  const auto below = cast_ray(world, best.position + lift * 2.0, -best.up, 4 * length(lift), scratch);
  const DVec3 eye = (below && *below ? (*below)->ground.position : best.position) + lift;
  return Camera::looking(eye, best.along + best.up * (has_hanging ? 0.4 : 0.1), best.up, has_hanging ? 80 : 55, aspect);
}

struct Ray {
  DVec3 origin;
  DVec3 way;
  double distance = 0;
  bool has_hit = false;

  [[nodiscard]] DVec3 end() const { return origin + way * distance; }
};

/// Marches rays in coarse steps until they hit rock or have crossed the volume. It works in recipe metres and samples
/// the natural shape directly, so it generates no chunks.
void march(const Voxels& shape, std::span<Ray> rays, Scratch& scratch) {
  const double cell = shape.space().spacing;
  const double longest = length(shape.space().point_at(shape.space().cells));
  std::vector<Ray*> open(rays.size());
  std::ranges::transform(rays, open.begin(), [](Ray& ray) { return &ray; });
  while (!open.empty()) {
    std::vector<DVec3> ends(open.size());
    std::ranges::transform(open, ends.begin(), &Ray::end);
    std::vector<float> depths(open.size());
    shape.sample(positions_at(ends, 3, scratch), depths, scratch);
    for (std::size_t i = 0; i < open.size(); ++i) {
      open[i]->has_hit = depths[i] > 0;
      if (!open[i]->has_hit) open[i]->distance += std::max<double>(cell + 0.04 * open[i]->distance, -depths[i]);
    }
    std::erase_if(open, [&](const Ray* ray) { return ray->has_hit || ray->distance > longest; });
  }
}

/// Scores a camera by a grid of 7 by 5 rays. The ideal view has ground that recedes into the distance, a fifth of it in
/// shadow, and about a third of the picture as sky.
double view_score(const Voxels& shape, const Camera& camera, const DVec3& sun, Scratch& scratch) {
  const double cell = shape.space().spacing;
  std::vector<Ray> sights;
  VoxelBox{{-3, -2, 0}, {3, 2, 0}}.for_each(
      [&](const Voxel& at) { sights.push_back({camera.eye, unit(camera.ray(0.29 * at[0], 0.4 * at[1]))}); });
  KNOLL_ASSERT(sights.size() >= 14);
  const auto count = static_cast<double>(sights.size());
  march(shape, sights, scratch);
  // The lowest two rows should be the ground that one stands on, and the highest mostly sky.
  const auto underfoot = std::ranges::count_if(std::span(sights).first(14),
                                               [&](const Ray& ray) { return ray.has_hit && ray.distance < 30 * cell; });
  const auto overhead = std::ranges::count_if(std::span(sights).last(7), &Ray::has_hit);
  std::erase_if(sights, [](const Ray& ray) { return !ray.has_hit; });
  std::vector<Ray> lights(sights.size());
  std::ranges::transform(sights, lights.begin(), [&](const Ray& ray) {
    return Ray{ray.end() - ray.way * (cell + 0.04 * ray.distance), sun, cell};
  });
  march(shape, lights, scratch);
  double merit = 5 * static_cast<double>(underfoot - std::max<std::ptrdiff_t>(overhead, 1)) -
                 2 * std::fabs(static_cast<double>(sights.size()) - 0.62 * count);
  for (const Ray& sight : sights) {
    const double middling = 4 * dot(sight.way, camera.forward) - 3.2;
    merit += std::sqrt(sight.distance / cell) / 3 + middling * sight.distance / cell / 20;
  }
  const auto shaded = static_cast<double>(std::ranges::count_if(lights, &Ray::has_hit));
  return merit - 3 * std::fabs(shaded - 0.2 * static_cast<double>(sights.size()));
}

/// Searches for a camera that stands on sunlit ground under open sky, and looks across the direction of the light.
Camera ground_camera(const World& world, const DVec3& sun, double aspect, Scratch& scratch) {
  const Density& density = world.voxels().density();
  const Voxels& shape = world.voxels().natural();
  const double cell = shape.space().spacing;
  std::vector<std::pair<double, Camera>> views;
  for (const DVec3& landmark : density.surface_points) {
    if (views.size() >= 400) break;
    const DVec3 up = density.up_at(landmark, scratch);
    if (!world.settings().volume.up && std::fabs(dot(up, sun) - 0.5) > 0.2) continue;
    const DVec3 eye = landmark + up * (2 + 3 * cell);
    std::array overhead{Ray{eye, up}, Ray{eye, sun}};
    march(shape, overhead, scratch);
    if (overhead[0].has_hit || overhead[1].has_hit) continue;
    const DVec3 across = unit(cross(up, sun), compass_for(up).east);
    for (const double side : {-1.0, 1.0}) {
      for (const double away : {0.0, 0.7}) {
        const DVec3 way = unit(across * side + cross(up, across) * away);
        const Camera camera = Camera::looking(eye, way - up * 0.2, up, 55, aspect);
        views.emplace_back(view_score(shape, camera, sun, scratch), camera);
      }
    }
  }
  if (views.empty()) return Camera::looking(DVec3(0), DVec3(0, 0, -1), DVec3(0, 1, 0), 55, aspect);
  const auto best_so_far = [&] {
    return std::ranges::max_element(views, {}, &std::pair<double, Camera>::first)->second;
  };
  Camera best = best_so_far();
  const DVec3 up = density.up_at(best.eye, scratch);
  for (const double turn : {-0.6, -0.3, 0.3, 0.6}) {
    const Camera camera = Camera::looking(best.eye, best.forward + best.right() * turn, up, 55, aspect);
    views.emplace_back(view_score(shape, camera, sun, scratch), camera);
  }
  best = best_so_far();
  best.eye = world.scale().to_game(best.eye);
  return best;
}

}  // namespace

Shot volume_shot(const World& world, View view, double aspect) {
  const Look& look = world.settings().look;
  const Compass compass = world.domain().compass(DVec3(0));
  Shot shot{.camera = {}, .sun = direction(compass, look.sun_azimuth, look.sun_elevation), .subject = {}};
  Scratch scratch;
  const std::vector<Object> buildings = buildings_of(world, scratch);
  if (view == View::ground) {
    const std::vector<AvenuePoint> avenues = avenue_points(world);
    shot.camera = avenues.empty() ? ground_camera(world, shot.sun, aspect, scratch)
                                  : street_camera(world, avenues, buildings, shot.sun, aspect, scratch);
    return shot;
  }
  const VoxelSpace& space = world.voxels().space();
  std::vector<DVec3> points = world.voxels().density().surface_points;
  if (points.empty()) points = {space.point_at(space.whole().low), space.point_at(space.cells)};
  // If a town hangs upside down above another, the pair is the subject, and is best seen from the level between them.
  const bool has_hanging =
      std::ranges::any_of(buildings, [](const Object& building) { return up_of(building).y < -0.5; });
  const DVec3 share(1, has_hanging && view == View::overview ? 0.62 : 1, 1);
  for (DVec3& point : points) point *= world.scale().to_game(share);
  for (const Object& building : buildings)
    points.push_back(building.position + up_of(building) * world.rules()[building.rule].reach);

  shot.camera = view == View::top ? framing(points, -compass.up, compass.north, 36, aspect)
                                  : framing(points, direction(compass, look.sun_azimuth + 110, has_hanging ? -2 : -16),
                                            compass.up, has_hanging ? 55 : 36, aspect);
  return shot;
}

}  // namespace knoll
