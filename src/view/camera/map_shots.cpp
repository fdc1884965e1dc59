#include "view/camera/map_shots.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "scene/waters.hpp"
#include "view/camera/view_finder.hpp"
#include "world/domain/bounds.hpp"
#include "world/heights/height_ground.hpp"

namespace knoll {
namespace {

/// A regular grid of points on the ground of a bounded map.
std::vector<DVec3> ground_grid(const World& world, Scratch& scratch) {
  KNOLL_ASSERT(far_corner(world.domain()).has_value());
  constexpr int cells = 64;
  const DVec2 corner = *far_corner(world.domain());
  std::vector<DVec3> points;
  points.reserve(std::size_t{cells + 1} * (cells + 1));
  for (int row = 0; row <= cells; ++row) {
    for (int column = 0; column <= cells; ++column)
      points.emplace_back(corner.x * column / cells, 0, corner.y * row / cells);
  }
  return world.heights().drop(points, scratch);
}

/// Moves a camera, without turning it, as close as it can get with all points in frame. The frame is given in picture
/// coordinates from -1 to 1: it spans -`side` to `side` horizontally, and `upright` vertically.
Camera framing(Camera camera, std::span<const DVec3> points, double side, const Range& upright) {
  KNOLL_ASSERT(!points.empty());
  KNOLL_ASSERT(upright.low < 0 && upright.high > 0);
  const double across = side * camera.half_height * camera.aspect;
  const double below = -upright.low * camera.half_height;
  const double above = upright.high * camera.half_height;
  // Push each of the frustum's four side planes out until it touches the outermost point.
  std::array<double, 4> limits{-1e300, -1e300, -1e300, -1e300};
  for (const DVec3& point : points) {
    const DVec3 at(dot(point, camera.right()), dot(point, camera.up), dot(point, camera.forward));
    const std::array beyond{at.x - across * at.z, -at.x - across * at.z, at.y - above * at.z, -at.y - below * at.z};
    for (std::size_t i = 0; i < limits.size(); ++i) limits[i] = std::max(limits[i], beyond[i]);
  }
  const auto [right, left, top, bottom] = limits;
  const double ahead = -std::max((right + left) / (2 * across), (top + bottom) / (above + below));
  camera.eye = camera.right() * ((right - left) / 2) + camera.up * ((top - bottom + (above - below) * ahead) / 2) +
               camera.forward * ahead;
  return camera;
}

/// The points that a shot should show: a sample of the rivers and lake shores, and points along the coast. A lake's
/// points count four times, so that each point stands for about the same amount of visible water.
std::vector<DVec3> water_landmarks(const Waters& waters, std::span<const DVec3> ground, double sea) {
  std::vector<DVec3> all;
  for (const River& river : waters.rivers) {
    for (const RiverPoint& point : river.points) all.emplace_back(point.place.x, point.level, point.place.y);
  }
  for (const Lake& lake : waters.lakes) {
    for (const DVec2& point : lake.outline) all.insert(all.end(), 4, DVec3(point.x, lake.level, point.y));
  }
  std::vector<DVec3> some(std::min<std::size_t>(all.size(), 200));
  for (std::size_t i = 0; i < some.size(); ++i) some[i] = all[i * all.size() / some.size()];
  for (std::size_t i = 1; i < ground.size(); ++i) {
    if ((ground[i].y < sea) != (ground[i - 1].y < sea)) some.push_back(ground[i].y < sea ? ground[i - 1] : ground[i]);
  }
  return some;
}

/// Sums the sine of the eye's elevation as seen from each landmark, skipping landmarks that the ground hides.
double visibility_score(const World& world, const DVec3& eye, std::span<const DVec3> sights, Scratch& scratch) {
  double sum = 0;
  std::array<DVec3, 12> line{};
  for (const DVec3& sight : sights) {
    for (std::size_t i = 0; i < line.size(); ++i) line[i] = mix(sight, eye, 0.025 * static_cast<double>(i + 1));
    const std::vector<DVec3> ground = world.heights().drop(line, scratch);
    const bool is_seen =
        std::ranges::equal(ground, line, [](const DVec3& under, const DVec3& at) { return under.y < at.y; });
    if (is_seen) sum += (eye.y - sight.y) / length(eye - sight);
  }
  return sum;
}

}  // namespace

Camera map_from_above(const World& world, double aspect) {
  Scratch scratch;
  std::vector<DVec3> points = ground_grid(world, scratch);
  for (DVec3& point : points) point.y = std::max(point.y, world.sea_level().value_or(point.y));
  return framing(Camera::looking({}, {0, -1, 0}, {0, 0, -1}, 20, aspect), points, 1, {-1, 1});
}

Camera map_from_the_air(const World& world, double aspect) {
  Scratch scratch;
  std::vector<DVec3> points = ground_grid(world, scratch);
  const double sea = world.sea_level().value_or(-1e300);
  const std::vector<DVec3> sights = water_landmarks(world.waters(), points, sea);
  const auto is_sunk = [&](const DVec3& point) { return point.y < sea; };
  const auto sunk = static_cast<std::size_t>(std::ranges::count_if(points, is_sunk));
  if (sunk + 16 < points.size()) std::erase_if(points, is_sunk);
  for (DVec3& point : points) point.y = std::max(point.y, sea);

  const Compass compass = world.domain().compass(world.domain().home());
  Camera best;
  double most = -1;
  // A map without a sea shows its side walls, so the camera keeps the sun behind it to light them.
  for (const double from_sun :
       sunk > 0 ? std::vector{110.0, -110.0, 85.0, -85.0, 135.0, -135.0} : std::vector{145.0, -145.0, 155.0, -155.0}) {
    const DVec3 ahead = direction(compass, world.settings().look.sun_azimuth + from_sun, sunk > 0 ? -13 : -36);
    const Camera camera = framing(Camera::looking({}, ahead, compass.up, 46, aspect), points, sunk > 0 ? 1.04 : 0.95,
                                  sunk > 0 ? Range{-0.92, 0.42} : Range{-0.7, 0.9});
    const double shown = sunk > 0 ? visibility_score(world, camera.eye, sights, scratch)
                                  : 1 / length(camera.eye - world.domain().home());
    if (shown > most) best = camera;
    most = std::max(most, shown);
  }
  return best;
}

}  // namespace knoll
