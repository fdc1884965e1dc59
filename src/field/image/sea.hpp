#pragma once

#include "scene/image.hpp"

namespace knoll::imagery {

/// Gives a floor to the sea of a map that has measured only the land. The sea is whatever reaches the map's edge and is
/// either level at exactly `sea_level`, or a void (NaN) with a low coast.
void deepen_sea(Grid<float>& heights, float sea_level);

}  // namespace knoll::imagery
