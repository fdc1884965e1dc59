#pragma once

#include "base/vector.hpp"

namespace knoll {

/// The shape of a planet. By default the Earth's, from WGS 84.
struct Ellipsoid {
  double equator_radius = 6'378'137;
  double eccentricity_squared = 6.69437999014e-3;
};

/// Metres on the ground for a cell of so many degrees east and north, at a latitude.
DVec2 metres_of_degrees(const DVec2& degrees, double latitude, const Ellipsoid& planet = {});

/// Metres on the ground for one metre of a Mercator map, at a distance north of the map's equator.
double mercator_scale(double northing);

}  // namespace knoll
