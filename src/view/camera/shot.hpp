#pragma once

#include <cstdint>

#include "scene/camera.hpp"
#include "world/world.hpp"

namespace knoll {

enum class View : std::uint8_t { overview, ground, top };

/// A camera, and the direction of the sun that goes with it.
struct Shot {
  Camera camera;
  DVec3 sun{0, 1, 0};
  std::optional<DVec3> subject = {};  ///< The ground point of interest, if a search chose one.
};

/// Looks for the best view of a world's relief; a planet's overview is from orbit. `aspect` is width over height.
Shot choose_shot(const World& world, View view, double aspect);

/// The direction toward the sun for any camera. On a planet the sun follows the camera, so that it is never night.
DVec3 sun_for(const World& world, const Camera& camera);

/// What the renderer needs to know about a world as seen in a shot.
Surroundings surroundings_of(const World& world, const Shot& shot);

/// The distance out to which ground is drawn, in game metres.
double view_distance(const World& world, const Camera& camera);

}  // namespace knoll
