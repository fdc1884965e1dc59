#include "view/camera/shot.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "view/camera/map_shots.hpp"
#include "view/camera/space_shots.hpp"
#include "view/camera/tile_shots.hpp"
#include "view/camera/view_finder.hpp"
#include "world/heights/height_ground.hpp"

namespace knoll {
namespace {

constexpr double usual_field_of_view = 40;

/// The sun's elevation for a view from orbit. It is raised, because a low sun would leave half of the disc in the dark.
double sun_from_orbit(const Look& look) { return 30 + look.sun_elevation * 2 / 3; }

/// Home, unless a square of side `span` there is mostly sea. Then it is the nearest place with more land, or the
/// driest.
DVec3 dry_place_near_home(const World& world, double span) {
  const Domain& domain = world.domain();
  if (!world.sea_level()) return domain.home();
  const Compass home = domain.compass(domain.home());
  Scratch scratch;
  std::array<DVec3, 25> points{};
  DVec3 best = domain.home();
  std::ptrdiff_t most = -1;
  for (int i = 0; i < 400 && most < 8; ++i) {
    const DVec3 middle = domain.anchor(domain.home() + direction(home, 137.508 * i, 0) * (0.5 * span * std::sqrt(i)));
    const Compass compass = domain.compass(middle);
    for (std::size_t k = 0; k < points.size(); ++k)
      points[k] = middle + direction(compass, 137.508 * static_cast<double>(k), 0) *
                               (0.1 * span * std::sqrt(static_cast<double>(k)));
    const std::ptrdiff_t dry = std::ranges::count_if(world.heights().drop(points, scratch), [&](const DVec3& point) {
      return domain.altitude(point) > *world.sea_level();
    });
    if (dry > most && i > 0) best = middle;
    most = std::max(most, dry);
  }
  return best;
}

/// A view straight down on land near the world's home point, with north up.
Camera from_above(const World& world, double aspect) {
  const Domain& domain = world.domain();
  const Range heights = world.height_range();
  double span = std::max(1024 * domain.spacing(0), std::min(6 * heights.width(), 4096 * domain.spacing(0)));
  if (domain.curvature() > 0) span = std::min(span, 0.6 / domain.curvature());
  const double altitude = std::max(heights.at(0.3) + 1.4 * span, heights.at(1.5));
  const DVec3 place = dry_place_near_home(world, span);
  const Compass compass = domain.compass(place);
  return Camera::looking(place + compass.up * altitude, -compass.up, compass.north, usual_field_of_view, aspect);
}

/// The whole of a planet, from the side that shows the most relief above the sea and about as much land as water.
Camera from_orbit(const World& world, double aspect) {
  constexpr double narrow_field = 26;
  Scratch scratch;
  const Domain& domain = world.domain();
  const Range heights = world.height_range();
  DVec3 best(0);
  double best_score = -1e300;
  for (int longitude = 0; longitude < 360; longitude += 10) {
    const Compass compass = domain.compass(direction_at(longitude, 22));
    std::vector<DVec3> points(200);
    for (std::size_t i = 0; i < points.size(); ++i) {
      // Steps of the golden angle spread the samples evenly over the side that faces the camera.
      points[i] = direction(compass, 137.508 * static_cast<double>(i), 90 - 4 * std::sqrt(static_cast<double>(i)));
    }
    double land = 0;
    double relief = 0;
    for (const DVec3& point : world.heights().drop(points, scratch)) {
      const double above = domain.altitude(point) - world.sea_level().value_or(heights.at(0.5));
      land += above > 0 ? 1 : 0;
      relief += world.sea_level() && above < 0 ? 0 : std::fabs(above) / std::max(heights.width(), 1e-9);
    }
    const double score = 3 * relief - std::fabs(land - 115);
    if (score > best_score) best = compass.up;
    best_score = std::max(best_score, score);
  }
  const Look look = world.look();
  const double reach =
      1 / domain.curvature() + std::max(heights.high, 0.0) + (look.air > 0 ? 1.5 * *look.air_height : 0);
  const double distance = 1.06 * reach / (sin_degrees(narrow_field / 2) * std::min(aspect, 1.0));
  return Camera::looking(best * distance, -best, domain.compass(best).north, narrow_field, aspect);
}

}  // namespace

Shot choose_shot(const World& world, View view, double aspect) {
  KNOLL_ASSERT(aspect > 0);
  const Look& look = world.settings().look;
  if (!world.abilities().has_maps) return volume_shot(world, view, aspect);
  if (const std::optional<Shot> own = tile_map_shot(world, view, aspect)) return *own;
  const bool is_round = world.domain().curvature() > 0;
  Shot shot{.camera = {}, .sun = {}, .subject = {}};
  double elevation = look.sun_elevation;
  if (view != View::ground && world.domain().bounds().size) {
    shot.camera = view == View::top ? map_from_above(world, aspect) : map_from_the_air(world, aspect);
  } else if (view == View::ground || (view == View::overview && !is_round)) {
    shot = find_view(world, view == View::ground, aspect);
  } else {
    shot.camera = view == View::top ? from_above(world, aspect) : from_orbit(world, aspect);
    if (is_round) elevation = sun_from_orbit(look);
  }
  shot.sun = direction(world.domain().compass(shot.camera.eye), look.sun_azimuth, elevation);
  return shot;
}

DVec3 sun_for(const World& world, const Camera& camera) {
  const Look& look = world.settings().look;
  const Domain& domain = world.domain();
  const double from_orbit = smoothstep(0.1, 1.0, domain.altitude(camera.eye) * domain.curvature());
  return direction(domain.compass(camera.eye), look.sun_azimuth,
                   mix(look.sun_elevation, sun_from_orbit(look), from_orbit));
}

Surroundings surroundings_of(const World& world, const Shot& shot) {
  const Domain& domain = world.domain();
  const DVec3& eye = shot.camera.eye;
  const double altitude = domain.altitude(eye);
  return {.look = world.look(),
          .sun = shot.sun,
          .up = domain.compass(eye).up,
          .eye_altitude = altitude,
          .curvature = domain.curvature() / (1 + domain.curvature() * altitude),
          .heights = world.height_range(),
          .is_in_space = !world.abilities().has_maps && world.look().air == 0,
          .sea_level = world.sea_level(),
          .metre = world.scale().to_game(1.0),
          .cell_angle = 0,
          .background = {}};
}

double view_distance(const World& world, const Camera& camera) {
  const Look look = world.look();
  const double height = std::fabs(world.domain().altitude(camera.eye) - world.height_range().low);
  const double curvature = world.domain().curvature();
  if (const std::optional<DVec3> box = world.domain().bounds().box; box && !look.view_distance)
    return length(camera.eye) + length(*box);
  if (curvature > 0 && !look.view_distance) {
    // To the horizon, and on to the highest peak that can show above it.
    const auto to_horizon = [&](double above) { return std::sqrt(above * (2 / curvature + above)); };
    return to_horizon(height) + to_horizon(1.3 * world.height_range().width());
  }
  if (world.domain().bounds().size && !look.view_distance)
    return length(camera.eye - world.domain().home()) + length(world.domain().home()) +
           2 * world.height_range().width() + height;
  return look.view_distance.value_or(std::min(3 * look.haze_distance, 1e5 * world.domain().spacing(0)) + 3 * height);
}

}  // namespace knoll
