#pragma once

#include <vector>

#include "field/field.hpp"
#include "field/layer.hpp"
#include "field/noise/lattice.hpp"

namespace knoll {

struct GulliesPlan {
  struct Octave {
    Lattice lattice;
    float depth;
    float turn;          ///< The slope that its walls add to the one that later octaves follow.
    float trait_weight;  ///< How much its crests and channels count in the `ridges` and `gullies` traits.
  };

  Space space;
  std::vector<Octave> octaves;
  double probe;      ///< Metres over which the slope is measured.
  float full_slope;  ///< Rise over run from which gullies have their whole depth.
  float middle;      ///< The middle of the range of heights before this layer.
  float per_half_range;
  float sharpness;
  float waves_per_cell;
};

/// The metres from one of a layer's largest gullies to the next, if it is a layer of gullies.
std::optional<double> scale_of_gullies(const Layer& layer);

}  // namespace knoll
