#include "cells/wall_line.hpp"

#include "base/assert.hpp"

namespace knoll::cells {

WallLine::WallLine(const Design& design, Coord tile, Coord step)
    : step_(step), side_(static_cast<double>(design.side)) {
  KNOLL_ASSERT(std::abs(step.x) + std::abs(step.y) == 1);
  const Random seed = design.seed.with("wall");
  const Coord along{std::abs(step.y), std::abs(step.x)};
  const Coord first = knot_of(tile, step) - along * 2;
  const std::array ends{design.symmetry.shift_at(first, seed), design.symmetry.shift_at(first + along * 4, seed)};
  for (int i = 0; i <= 4; ++i) {
    const Coord knot = first + along * i;
    DVec2 shift = mix(mix(ends[0], ends[1], i / 4.0), design.symmetry.shift_at(knot, seed), 0.4);
    if (design.tiles && knot.x % (4 * design.tiles->x) == 0) shift.x = 0;
    if (design.tiles && knot.y % (4 * design.tiles->y) == 0) shift.y = 0;
    knots_[static_cast<std::size_t>(i)] = to_vector((knot - tile * 4) * design.side) / 4.0 + shift * design.sway;
  }
}

double WallLine::intrusion(double place, double reach) const {
  const auto along = [&](const DVec2& knot) { return step_.x == 0 ? knot.x : knot.y; };
  const auto depth = [&](const DVec2& knot) { return side_ / 2 - dot(knot - side_ / 2, to_vector(step_)); };
  const double low = std::min(place - reach, along(knots_.back()));
  const double high = std::max(place + reach, along(knots_.front()));
  double most = -side_;
  for (std::size_t i = 1; i < knots_.size(); ++i) {
    const double from = along(knots_[i - 1]);
    const double to = along(knots_[i]);
    if (to < low || from > high) continue;
    for (const double end : {low, high})
      most = std::max(most, mix(depth(knots_[i - 1]), depth(knots_[i]), saturate((end - from) / (to - from))));
  }
  return most;
}

}  // namespace knoll::cells
