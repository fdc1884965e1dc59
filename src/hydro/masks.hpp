#pragma once

// What water leaves on the ground, for materials and scatter to follow. A mask's 0 to 1 is stored as 0 to 255.

#include "hydro/carving.hpp"

namespace knoll {

using Mask8 = Grid<std::uint8_t>;

Mask8 to_mask(const Grid<float>& shares);

struct FlowMasks {
  Mask8 flow;
  Mask8 wetness;
};

/// `distances` are those to rivers and lakes, and may be empty.
FlowMasks flow_masks(const Terrain& terrain, const Grid<float>& distances, const Jobs& jobs);

/// 1 is stored as 255, 0 as 127.5 and -1 as 0.
Mask8 curvature_mask(const Terrain& terrain);

/// Also smooths the beaches, as waves do, if the settings ask for that.
Mask8 make_beaches(Terrain& terrain, const ShoreSettings& settings);

Mask8 bank_mask(const Terrain& terrain, const NearestWater& water, const ShoreSettings& settings);

}  // namespace knoll
