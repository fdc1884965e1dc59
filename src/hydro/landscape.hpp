#pragma once

// All the steps that see the whole map, in their order.

#include "hydro/erosion.hpp"
#include "hydro/masks.hpp"

namespace knoll {

/// Ground that water has shaped. A map that is empty is 0 everywhere.
struct Landscape {
  Grid<float> heights;
  /// The depth of a river or lake. On dry ground it is negative, and beside water it is minus the height above that.
  Grid<float> depths = {};
  Mask8 flow = {};
  Mask8 sediment = {};
  Mask8 wetness = {};
  Mask8 curvature = {};
  Mask8 beach = {};
  Mask8 banks = {};
  Waters waters = {};
  Diagnostics warnings = {};
};

/// Fails if it is cancelled, or if a point of `rivers.through` is not on the map.
Result<Landscape> shape_landscape(Terrain terrain, const WaterSettings& settings, const ErosionMaps& maps = {},
                                  const Jobs& jobs = {});

}  // namespace knoll
