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

  /// `above` is roughly what should be up in the picture.
  static Camera looking(const DVec3& eye, const DVec3& direction, const DVec3& above, double field_of_view,
                        double aspect);

  [[nodiscard]] DVec3 right() const { return cross(forward, up); }
  /// Through a point of the picture, each coordinate from -1 to 1. Its length along `forward` is 1.
  [[nodiscard]] DVec3 ray(double x, double y) const {
    return forward + (right() * (x * aspect) + up * y) * half_height;
  }
  /// Whether any of a ball may be in the picture.
  [[nodiscard]] bool sees(const Ball& ball) const;
};

/// What surrounds a camera. With a curvature of 0 it describes a plane, otherwise a planet.
struct Surroundings {
  Look look;
  DVec3 sun{0, 1, 0};  ///< Toward it.
  DVec3 up{0, 1, 0};   ///< At the eye.
  double eye_altitude = 0;
  double curvature = 0;  ///< One over the eye's distance from the centre.
  Range heights;
  bool is_in_space = false;  ///< With no horizon: the sun is never down, and clouds are nebulae.
  std::optional<double> sea_level;
  double metre = 1;       ///< The `world_scale`, for things whose size the recipe does not give.
  double cell_angle = 0;  ///< About how wide the ground's cells are, over their distance.
  /// A flat colour in place of the sky, which shows any crack in the ground.
  std::optional<Color> background;
};

}  // namespace knoll
