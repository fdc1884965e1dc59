#pragma once

#include "scene/camera.hpp"
#include "world/world.hpp"

namespace knoll {

/// The unit vector `azimuth` degrees clockwise from north and `elevation` above the level.
DVec3 direction(const Compass& compass, double azimuth, double elevation);

/// The direction toward the sun for an eye. On a planet the sun follows the eye, so that it is never night.
DVec3 sun_for(const World& world, const DVec3& eye);

/// What any renderer needs to know about a world as it is seen from an eye.
Surroundings surroundings_of(const World& world, const DVec3& eye, const DVec3& sun);

/// The distance out to which ground is drawn, in game metres.
double view_distance(const World& world, const DVec3& eye);

}  // namespace knoll
