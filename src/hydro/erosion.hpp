#pragma once

#include "hydro/terrain.hpp"

namespace knoll {

/// The values of `hardness` and `mask` at each sample. One that is empty stands for the number in the settings.
struct ErosionMaps {
  Grid<float> hardness = {};
  Grid<float> mask = {};
};

struct Eroded {
  Grid<float> sediment;  ///< 0 on bare rock, 1 where loose ground lies deep.
  /// The ground as it was at the resolution of a draft. A draft and its final map have the same one.
  Grid<float> draft;
};

/// Cuts valleys by stream power, from coarse levels to fine ones. Run on a draft, which has every `draft_stride`th
/// sample, it computes the same coarse levels and so finds the same valleys. It fails only if cancelled.
Result<Eroded> erode(Terrain& terrain, const ErosionSettings& settings, const ErosionMaps& maps, const Jobs& jobs);

}  // namespace knoll
