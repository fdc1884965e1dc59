#pragma once

#include "cells/design.hpp"

namespace knoll::cells {

/// Where the wall along a side of a tile runs, or would run if that side had no exit. It leads through five knots,
/// which are shifted alike for all who ask. Places are in cells from the tile's north-western corner.
class WallLine {
 public:
  /// `step` leads out through the side.
  WallLine(const Design& design, Coord tile, Coord step);

  /// From north to south, or from west to east.
  [[nodiscard]] const std::array<DVec2, 5>& knots() const { return knots_; }
  /// How far into the tile it comes at most, within `reach` of a place that is counted along the side. That is
  /// negative where it keeps outside.
  [[nodiscard]] double intrusion(double place, double reach) const;

 private:
  Coord step_;
  double side_;
  std::array<DVec2, 5> knots_{};
};

/// Moves a number between -1 and 1 away from 0, so that few ways run through the middles of tiles and of their sides.
inline double outward(double shift) { return std::copysign(std::sqrt(std::fabs(shift)), shift); }

}  // namespace knoll::cells
