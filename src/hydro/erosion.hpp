#pragma once

#include <optional>

#include "base/param.hpp"
#include "hydro/terrain.hpp"

namespace knoll {

struct ErosionSettings {
  double strength = 0;
  std::optional<double> scale = {};
  double talus = 42;
  double deposition = 0.5;
  Input hardness = {0.5};
  double hardness_variation = 0.6;
  double inlets = 3;
  Input mask = {1};
};

Params describe(ErosionSettings& settings);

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

/// Cuts valleys by stream power, from coarse to fine. On every `draft_stride`th sample it does the first part of the
/// same work, and so finds the same valleys. It fails only if cancelled.
Result<Eroded> erode(Terrain& terrain, const ErosionSettings& settings, const ErosionMaps& maps, const Jobs& jobs);

}  // namespace knoll
