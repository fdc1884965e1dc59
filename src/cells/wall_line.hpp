#pragma once

#include "cells/design.hpp"

namespace knoll::cells {

/// The line of the wall along one side of a tile, or where that wall would run if the side had no exit. It is a
/// polyline through five knots, whose random shifts are the same for every tile that shares them. Positions are in
/// cells from the tile's north-western corner.
class WallLine {
 public:
  /// `step` leads out through the side.
  WallLine(const Design& design, Coord tile, Coord step);

  /// From north to south, or from west to east.
  [[nodiscard]] const std::array<DVec2, 5>& knots() const { return knots_; }
  /// The furthest that the line reaches into the tile, in cells, within `reach` of the position `place` along the side.
  /// Negative if the line stays outside the tile there.
  [[nodiscard]] double intrusion(double place, double reach) const;

 private:
  Coord step_;
  double side_;
  std::array<DVec2, 5> knots_{};
};

/// Pushes a number between -1 and 1 away from 0, so that few paths run through the middles of tiles and of their sides.
inline double outward(double shift) { return std::copysign(std::sqrt(std::fabs(shift)), shift); }

}  // namespace knoll::cells
