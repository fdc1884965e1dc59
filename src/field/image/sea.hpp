#pragma once

#include "scene/image.hpp"

namespace knoll::imagery {

/// Gives a floor to the sea of a map that has measured only the land. The sea is whatever reaches the map's edge and is
/// either level at exactly `sea_level`, or a void (NaN) with a low coast. `metres` are those in one unit of the
/// heights.
void deepen_sea(Grid<float>& heights, float sea_level, float metres);

}  // namespace knoll::imagery
