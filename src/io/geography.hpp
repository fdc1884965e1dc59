#pragma once

#include "base/vector.hpp"

namespace knoll {

/// Metres on the Earth (WGS 84) for a cell of so many degrees east and north, at a latitude.
DVec2 metres_of_degrees(const DVec2& degrees, double latitude);

/// Metres on the ground for one metre of a Mercator map, at a distance north of the map's equator.
double mercator_scale(double northing);

}  // namespace knoll
