#include "view/shot.hpp"

#include <algorithm>

#include "base/exact.hpp"

namespace knoll {
namespace {

DVec3 direction(const Compass& compass, double azimuth, double elevation) {
  const DVec3 level = compass.north * cos_degrees(azimuth) + compass.east * sin_degrees(azimuth);
  return level * cos_degrees(elevation) + compass.up * sin_degrees(elevation);
}

/// Tries viewpoints, and keeps the one that shows the most high ground at a middle distance.
class Scout {
 public:
  Scout(const World& world, View view)
      : world_(world),
        domain_(world.domain()),
        heights_(world.height_range()),
        relief_(std::max(heights_.width(), 30 * domain_.spacing(0))),
        is_afoot_(view == View::ground),
        pitch_(is_afoot_ ? 7 : -8.5) {}

  Camera search(double aspect) {
    constexpr int places = 400;
    const Compass home = domain_.compass(domain_.home());
    Camera best;
    double best_score = -1e300;
    for (int i = 0; i < places; ++i) {
      const DVec3 eye = eye_above(domain_.home() + direction(home, 137.508 * i, 0) * (relief_ * std::sqrt(i)));
      const double footing = is_afoot_ ? footing_at(eye) : 0;
      for (const double from_sun : {-115.0, -90.0, 90.0, 115.0}) {
        const double heading = world_.settings().look.sun_azimuth + from_sun;
        const double score = footing + score_of(eye, heading);
        if (score <= best_score) continue;
        best_score = score;
        const Compass compass = domain_.compass(eye);
        best = Camera::looking(eye, direction(compass, heading, pitch_), compass.up, field_of_view, aspect);
      }
    }
    return best;
  }

 private:
  static constexpr double field_of_view = 40;

  DVec3 eye_above(const DVec3& place) {
    const DVec3 ground = world_.drop(std::array{place}, scratch_)[0];
    const double altitude = domain_.altitude(ground);
    const double dry = std::max(altitude, world_.sea_level().value_or(altitude));
    const double wanted = is_afoot_ ? dry + 1.8 * world_.settings().world_scale + 0.1 * domain_.spacing(0)
                                    : std::max(dry + 0.3 * relief_, heights_.low + 0.95 * relief_);
    return ground + domain_.compass(ground).up * (wanted - altitude);
  }

  double score_of(const DVec3& eye, double heading) {
    constexpr std::size_t steps = 26;
    const Compass compass = domain_.compass(eye);
    const double ideal = relief_ * (is_afoot_ ? 3.5 : 5.5);
    const double first = is_afoot_ ? 3 * domain_.spacing(0) : 0.5 * relief_;
    const double growth = exact_pow(4 * ideal / first, 1.0 / steps);
    std::vector<DVec3> points;
    for (int fan = -3; fan <= 3; ++fan) {
      const DVec3 along = direction(compass, heading + 9.0 * fan, 0);
      double distance = first;
      for (std::size_t step = 0; step < steps; ++step, distance *= growth) points.push_back(eye + along * distance);
    }
    points = world_.drop(points, scratch_);

    double score = 0;
    double skyline = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (i % steps == 0) skyline = pitch_ - field_of_view / 2;
      const double distance = length(points[i] - eye);
      const double angle = 90 - acos_degrees(dot(points[i] - eye, compass.up) / distance);
      if (angle <= skyline) continue;
      const double altitude = domain_.altitude(points[i]);
      const double height = altitude < world_.sea_level().value_or(altitude) ? 0 : (altitude - heights_.low) / relief_;
      const double off_ideal = exact_log2(distance / ideal);
      const double off_centre = std::fabs(static_cast<double>(i / steps) - 3) / 3;  // NOLINT(bugprone-integer-division)
      score += std::min(angle - skyline, 8.0) * (0.15 + height * height * (1.2 - 0.7 * off_centre)) /
               (1 + off_ideal * off_ideal);
      // Nothing should leave the top of the picture, or block the view from close by.
      score -= 0.6 * std::max(angle - (pitch_ + 0.38 * field_of_view), 0.0);
      if (distance < 0.5 * ideal) score -= 0.3 * std::max(angle - (is_afoot_ ? 1.5 : pitch_), 0.0);
      skyline = angle;
    }
    return score;
  }

  /// A good place to stand is dry, low, level and in the sun.
  double footing_at(const DVec3& eye) {
    const Compass compass = domain_.compass(eye);
    const Look& look = world_.settings().look;
    std::vector<DVec3> points{eye, eye + compass.east * (8 * domain_.spacing(0)),
                              eye + compass.north * (8 * domain_.spacing(0))};
    for (int step = 0; step < 24; ++step)
      points.push_back(eye + direction(compass, look.sun_azimuth, 0) * (relief_ * exact_exp2(3 - 0.4 * step)));
    points = world_.drop(points, scratch_);
    const double altitude = domain_.altitude(points[0]);
    const double slope = acos_degrees(dot(unit(cross(points[1] - points[0], points[2] - points[0])), compass.up));
    const bool is_shaded = std::any_of(points.begin() + 3, points.end(), [&](const DVec3& point) {
      return dot(unit(point - points[0]), compass.up) > sin_degrees(0.8 * look.sun_elevation);
    });
    const bool is_wet = altitude < world_.sea_level().value_or(altitude);
    return -30 * (altitude - heights_.low) / relief_ - 0.5 * std::max(slope - 8, 0.0) - (is_shaded ? 20 : 0) -
           (is_wet ? 100 : 0);
  }

  const World& world_;
  const Domain& domain_;
  Range heights_;
  double relief_;
  bool is_afoot_;
  double pitch_;
  Scratch scratch_;
};

/// North is up, and home is in the middle.
Camera from_above(const World& world, double aspect) {
  const Domain& domain = world.domain();
  const Compass compass = domain.compass(domain.home());
  const Range heights = world.height_range();
  const double span = std::max(1024 * domain.spacing(0), std::min(6 * heights.width(), 4096 * domain.spacing(0)));
  return Camera::looking(domain.home() + compass.up * (std::max(heights.at(0.3) + 1.4 * span, heights.at(1.5))),
                         -compass.up, compass.north, 40, aspect);
}

}  // namespace

Shot choose_shot(const World& world, View view, double aspect) {
  const Camera camera = view == View::top ? from_above(world, aspect) : Scout(world, view).search(aspect);
  const Look& look = world.settings().look;
  return {camera, direction(world.domain().compass(camera.eye), look.sun_azimuth, look.sun_elevation)};
}

Surroundings surroundings_of(const World& world, const Shot& shot) {
  const Domain& domain = world.domain();
  const DVec3& eye = shot.camera.eye;
  const double altitude = domain.altitude(eye);
  Scratch scratch;
  const double clearance = length(eye - world.drop(std::array{eye}, scratch)[0]);
  return {.look = world.look(),
          .sun = shot.sun,
          .up = domain.compass(eye).up,
          .eye_altitude = altitude,
          .curvature = domain.curvature() / (1 + domain.curvature() * altitude),
          .heights = world.height_range(),
          .sea_level = world.sea_level(),
          .metre = world.settings().world_scale,
          .nearest = std::max(0.1 * clearance, 0.05 * world.settings().world_scale),
          .cell_angle = 0,
          .background = {}};
}

double view_distance(const World& world, const Camera& camera) {
  const Look look = world.look();
  const double height = std::fabs(world.domain().altitude(camera.eye) - world.height_range().low);
  return look.view_distance.value_or(std::min(3 * look.haze_distance, 1e5 * world.domain().spacing(0)) + 3 * height);
}

}  // namespace knoll
