#pragma once

#include <optional>
#include <vector>

#include "base/param.hpp"
#include "field/noise.hpp"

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

  [[nodiscard]] bool moves() const { return !pushes_.empty(); }
  /// Without a distance the result only borrows `positions`, and a grid stays a grid.
  [[nodiscard]] OwnedPositions apply(const Positions& positions, Scratch& scratch) const;

 private:
  std::vector<Noise> pushes_;
};

}  // namespace knoll
