#pragma once

// What the planners of lanes and sites share. They read only the natural ground, one fixed cell at a time, so a plan
// depends on nothing but the recipe. Lengths are the recipe's metres.

#include <compare>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "place/rule.hpp"

namespace knoll {

struct Sounding {
  float altitude = 0;
  bool is_dry = true;
  float room = 1e30F;  ///< Metres to the nearest river, lake or edge of the map, which soundings could step over.
};

/// The ground before anything is levelled.
struct NaturalGround {
  const Chart& chart;
  Space space;
  std::function<std::vector<Sounding>(std::span<const DVec3> feet, Scratch&)> sound;
  GroundQueries queries;
};

struct PlanCell {
  std::int64_t face = 0;
  std::int64_t column = 0;
  std::int64_t row = 0;

  friend auto operator<=>(const PlanCell&, const PlanCell&) = default;
};

/// Square cells over a chart.
class PlanGrid {
 public:
  /// `side` is in finest cells. Where faces have an end, it is rounded so that a whole number fit.
  PlanGrid(const Chart& chart, double side);

  [[nodiscard]] double side() const { return side_; }
  [[nodiscard]] PlanCell cell_at(const ChartPoint& place) const;
  [[nodiscard]] ChartRect rect_of(const PlanCell& cell) const;
  [[nodiscard]] std::vector<PlanCell> cells_under(const ChartRect& rect) const;
  /// Calls `visit` for short runs of consecutive places that lie in one cell.
  void for_each_run(std::span<const ChartPoint> places,
                    const std::function<void(const PlanCell&, std::size_t first, std::size_t end)>& visit) const;

 private:
  [[nodiscard]] std::int64_t index_of(double coordinate) const;

  double side_;
  std::int64_t count_ = 0;  ///< Along a face; 0 if it is endless.
};

/// A coarse chunk would have to plan a great many cells for work that its samples are too far apart to show. So a
/// chunk of this level or above leaves the work out, and the work keeps off the borders of such chunks, where they
/// meet finer ones. `reach` is half the width of the work, and `side` that of a planning cell, in finest cells.
int blind_level(double reach, double side);

/// Level ground reaches this many finest cells beyond what it carries, so that every triangle under that is level.
constexpr double cell_diagonal = 1.4143;  // NOLINT(modernize-use-std-numbers): rounded up, for a margin.

/// Samples of the natural ground, and what pulls them to other altitudes.
struct Levelling {
  std::span<const DVec3> feet;
  std::span<const ChartPoint> places;
  std::span<const float> natural;
  double stride;  ///< Finest cells between samples.
  std::span<double> pulls;
  std::span<double> moments;  ///< Each pull times the rise that it asks for.

  /// `beyond` is the distance from the level ground, over the width of its edge. On that ground the pull is so strong
  /// that no other's edge counts. Returns 1 there, falling to 0 over the edge.
  float pull(std::size_t sample, double altitude, double beyond) const;
};

/// Something that a recipe or a game asked for, and that did not fit.
struct Shortfall {
  ChartRect where;
  std::string what;
  std::string why;
};

/// Ground that is spoken for.
struct Claim {
  DVec3 foot;
  double radius;
};

}  // namespace knoll
