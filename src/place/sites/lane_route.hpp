#pragma once

// A lane's stretch across one row of planning cells, and how it is planned.

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "place/sites/planning.hpp"

namespace knoll {

/// A lane's cross-section and limits. Horizontal lengths are in finest cells, and altitudes in metres.
struct LaneShape {
  double cell = 1;  ///< The fewest metres across a finest cell.
  double core = 0;  ///< From the middle to the end of the levelled ground.
  double edge = 0;
  double rise = 0;  ///< The greatest climb over one finest cell.
  double max_cut = 0;

  [[nodiscard]] double reach() const { return core + edge; }
};

/// A planning cell in its lane's coordinates: finest cells across and along the lane, from the low corner. A detour's
/// corridor is two cells side by side.
struct Corridor {
  ChartRect rect;
  bool is_down;  ///< The lane runs along v.

  /// Its length along the lane.
  [[nodiscard]] double side() const { return (is_down ? rect.v : rect.u).width(); }
  [[nodiscard]] const Range& across() const { return is_down ? rect.u : rect.v; }
  [[nodiscard]] bool is_detour() const { return across().width() > 1.5 * side(); }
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
  std::string_view why_shut = {};  ///< Why no lane can cross here. Empty if the gate is open.
};

/// Chooses the gate at the start (`end` 0) or the end (1) of a corridor. The cells on both sides of the border get the
/// same gate, even at the edge of a face.
Gate find_gate(const Corridor& corridor, std::size_t end, const LaneShape& shape, const NaturalGround& ground,
               Random seed, Scratch& scratch);

/// The part of a lane between two gates: its offset across the corridor and its altitude, at even steps along it.
struct Stretch {
  static constexpr std::size_t steps = 64;

  std::array<Gate, 2> gates;
  std::array<double, steps + 1> across = {};
  std::array<double, steps + 1> altitudes = {};
  std::string why_missing = {};  ///< Empty if the stretch is built.

  /// The step that holds a place `along` a corridor of the given side.
  static std::size_t step_at(double along, double side);
  /// Interpolates `across` or `altitudes`.
  static double value_at(std::span<const double> line, double along, double side);
  /// How far across those points can be that lie in a range `along` the corridor, and within `reach` of the line.
  [[nodiscard]] Range span_near(const Range& along, double side, double reach) const;
  /// The distance from a point to the centre line (x) and the lane's altitude there (y), or nothing if the distance is
  /// `reach` or more.
  [[nodiscard]] std::optional<DVec2> distance_and_altitude(const DVec2& point, double side, double reach) const;
};

Stretch find_stretch(const Corridor& corridor, const std::array<Gate, 2>& gates, const LaneShape& shape,
                     const NaturalGround& ground, Random seed, Scratch& scratch);

/// Another stretch in the same row of cells.
struct Neighbour {
  Corridor corridor;
  std::shared_ptr<const Stretch> stretch;
};

/// Gives a stretch the altitudes of others, wherever it runs on or close beside them. Ground
/// that they share is then as gentle as each alone. Sets `why_missing` if that cannot be done.
Stretch levelled_with(Stretch stretch, const Corridor& corridor, std::span<const Neighbour> others,
                      const LaneShape& shape, const NaturalGround& ground, Scratch& scratch);

}  // namespace knoll
