#pragma once

#include "hydro/rivers.hpp"

namespace knoll {

/// For each sample, the nearest water.
struct NearestWater {
  Grid<float> levels;
  Grid<float> distances;  ///< Metres from its edge: 0 or less in the water, `far_away` if there is none.
};

constexpr float far_away = 1e30F;

/// Cuts the rivers' beds and banks, and raises any bank that is lower than its water.
NearestWater carve(Terrain& terrain, std::span<const River> rivers, const LakeMap& lakes,
                   const RiverSettings& settings);

/// Gives the samples that are `far_away` the distance and level of the nearest that are not. `levels` may be empty.
void spread(NearestWater& nearest, double cell);

}  // namespace knoll
