#pragma once

#include <compare>
#include <functional>
#include <span>
#include <vector>

#include "place/chart.hpp"

namespace knoll {

struct PlanCell {
  std::int64_t face = 0;
  std::int64_t column = 0;
  std::int64_t row = 0;

  friend auto operator<=>(const PlanCell&, const PlanCell&) = default;
};

/// A grid of square planning cells over a chart. Lanes and sites cover an unbounded area, so they are planned one cell
/// at a time.
class PlanGrid {
 public:
  /// `side` is in finest cells. Where faces have an end, it is rounded so that a whole number fit.
  PlanGrid(const Chart& chart, double side);

  [[nodiscard]] double side() const { return side_; }
  [[nodiscard]] PlanCell cell_at(const ChartPoint& place) const;
  [[nodiscard]] ChartRect rect_of(const PlanCell& cell) const;
  [[nodiscard]] std::vector<PlanCell> cells_under(const ChartRect& rect) const;
  /// Calls `visit` for short runs of consecutive places that lie in one cell. `near` holds them, with its high ends.
  using RunVisit = std::function<void(const PlanCell&, const ChartRect& near, std::size_t first, std::size_t end)>;
  void for_each_run(std::span<const ChartPoint> places, const RunVisit& visit) const;

 private:
  [[nodiscard]] std::int64_t index_of(double coordinate) const;

  double side_;
  std::int64_t count_ = 0;  ///< Planning cells along a face; 0 if the face is endless.
};

/// The finest level of detail whose chunks leave out planned earthworks. Such a chunk would have to plan hundreds of
/// cells for earthworks that its samples are too far apart to show. The earthworks must not change the borders of those
/// chunks, or cracks would open against finer ones. `reach` is half the width of an earthwork and `side` is the side of
/// a planning cell, both in finest cells.
int hidden_level(double reach, double side);

}  // namespace knoll
