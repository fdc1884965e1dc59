#pragma once

// Finds a lane's way and profile across one planning cell.

#include <array>
#include <string>

#include "place/sites/planning.hpp"

namespace knoll {

/// Lengths are finest cells, and altitudes metres.
struct LaneShape {
  double cell = 1;  ///< The fewest metres across a finest cell.
  double core = 0;  ///< From the middle to the end of the levelled ground.
  double edge = 0;
  double rise = 0;  ///< The most in one cell.
  double max_cut = 0;

  [[nodiscard]] double reach() const { return core + edge; }
};

/// A planning cell as its lane sees it: so many finest cells across and along, from its first corner.
struct Corridor {
  ChartRect rect;
  bool is_down;  ///< The lane runs along v.

  [[nodiscard]] double side() const { return rect.u.width(); }
  [[nodiscard]] ChartPoint place(double across, double along) const {
    return {rect.face, rect.u.low + (is_down ? across : along), rect.v.low + (is_down ? along : across)};
  }
  [[nodiscard]] DVec2 across_and_along(const ChartPoint& place) const {
    const DVec2 offset(place.u - rect.u.low, place.v - rect.v.low);
    return is_down ? offset : DVec2(offset.y, offset.x);
  }
};

/// Where a lane crosses a border between cells, at right angles to it.
struct Gate {
  double across = 0;
  double altitude = 0;
  std::string_view why_shut = {};  ///< Empty if it is open.
};

/// The same from both sides of the border, also at the edge of a face. `end` is 0 or 1.
Gate find_gate(const Corridor& corridor, std::size_t end, const LaneShape& shape, const NaturalGround& ground,
               Random seed, Scratch& scratch);

struct Stretch {
  static constexpr std::size_t steps = 64;

  std::array<Gate, 2> gates;
  std::array<double, steps + 1> across = {};
  std::array<double, steps + 1> altitudes = {};
  /// Empty if it is built. Otherwise each open gate leads to a dead end, as long as the shape's reach.
  std::string why_missing = {};
};

Stretch find_stretch(const Corridor& corridor, const std::array<Gate, 2>& gates, const LaneShape& shape,
                     const NaturalGround& ground, Random seed, Scratch& scratch);

}  // namespace knoll
