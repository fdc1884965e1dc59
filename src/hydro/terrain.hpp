#pragma once

#include "hydro/drainage.hpp"
#include "hydro/settings.hpp"

namespace knoll {

/// The ground that the whole-map steps work on.
struct Terrain {
  Grid<float> heights;
  double cell = 1;  ///< Metres between samples.
  double side = 0;  ///< Metres along the longer side, which a draft's samples may overshoot.
  float sea_level = no_sea;
  Random seed = {};
};

}  // namespace knoll
