#pragma once

#include <optional>
#include <vector>

#include "base/param.hpp"
#include "field/noise/noise.hpp"

namespace knoll {

/// Domain warp: noise that pushes each position aside before something else is sampled there.
struct WarpSettings {
  double distance = 0;
  std::optional<double> scale = {};
  int octaves = 3;
};

Params describe(WarpSettings& warp);

class Warp {
 public:
  Warp(const WarpSettings& settings, double usual_scale, std::size_t dimensions, Random seed);

  [[nodiscard]] bool moves() const { return !displacements_.empty(); }
  /// Returns the displaced positions. If the warp's distance is 0, the result is a view of `positions`, so a grid stays
  /// a grid.
  [[nodiscard]] OwnedPositions apply(const Positions& positions, Scratch& scratch) const;

 private:
  std::vector<Noise> displacements_;
};

}  // namespace knoll
