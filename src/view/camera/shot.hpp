#pragma once

#include <cstdint>

#include "scene/camera.hpp"
#include "world/query/surroundings.hpp"

namespace knoll {

constexpr double usual_field_of_view = 40;  ///< Vertical, in degrees.

enum class View : std::uint8_t { overview, ground, top };

/// A camera, and the direction of the sun that goes with it.
struct Shot {
  Camera camera;
  DVec3 sun{0, 1, 0};
  std::optional<DVec3> subject = {};  ///< The ground point of interest, if a search chose one.
};

/// Looks for the best view of a world's relief; a planet's overview is from orbit. `aspect` is width over height.
Shot choose_shot(const World& world, View view, double aspect);

/// A camera that a user has placed, in game metres.
struct CameraRequest {
  DVec3 eye{0};
  DVec3 target{0};
  std::optional<DVec3> up = {};  ///< By default the world's up at the eye, or north for a camera that looks along that.
  double field_of_view = usual_field_of_view;
};

Result<Shot> shot_from(const World& world, const CameraRequest& request, double aspect);

}  // namespace knoll
