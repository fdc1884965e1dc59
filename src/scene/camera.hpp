#pragma once

#include <optional>

#include "base/values.hpp"
#include "base/vector.hpp"
#include "scene/look.hpp"

namespace knoll {

struct Camera {
  DVec3 eye{0};
  DVec3 forward{0, 0, -1};  ///< Unit length, like `up`, which is at right angles to it.
  DVec3 up{0, 1, 0};
  double half_height = 0.4;  ///< The tangent of half the vertical field of view.
  double aspect = 1;         ///< Width over height.

  /// `above` is roughly the direction that should be up in the picture. `field_of_view` is vertical, in degrees.
  static Camera looking(const DVec3& eye, const DVec3& direction, const DVec3& above, double field_of_view,
                        double aspect);

  [[nodiscard]] DVec3 right() const { return cross(forward, up); }
  /// The direction of the ray through a point of the picture, whose coordinates run from -1 to 1. The result is not
  /// normalised: its component along `forward` is 1.
  [[nodiscard]] DVec3 ray(double x, double y) const {
    return forward + (right() * (x * aspect) + up * y) * half_height;
  }
  /// Whether any of a ball may be in the picture.
  [[nodiscard]] bool sees(const Ball& ball) const;
};

/// The light, air and sea around a camera. With a curvature of 0 the world is a plane, and otherwise a planet.
struct Surroundings {
  Look look;
  DVec3 sun{0, 1, 0};  ///< The direction toward the sun.
  DVec3 up{0, 1, 0};   ///< The up direction at the eye.
  double eye_altitude = 0;
  double curvature = 0;  ///< One over the eye's distance from the centre.
  Range heights;
  bool is_in_space = false;  ///< With no horizon: the sun is never down, and clouds are nebulae.
  std::optional<double> sea_level;
  double metre = 1;       ///< The `world_scale`, for things whose size the recipe does not give.
  double cell_angle = 0;  ///< Roughly the width of a ground cell divided by its distance from the eye.
  /// A flat colour in place of the sky, which shows any crack in the ground.
  std::optional<Color> background;
};

}  // namespace knoll
