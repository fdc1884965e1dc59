#include "place/earthworks/plan_grid.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "scene/chunk.hpp"

namespace knoll {

PlanGrid::PlanGrid(const Chart& chart, double side) : side_(side) {
  if (const double face = chart.layout().face_cells; face > 0) {
    count_ = std::max<std::int64_t>(round_to_int(face / side), 1);
    side_ = face / static_cast<double>(count_);
  }
}

std::int64_t PlanGrid::index_of(double coordinate) const {
  const std::int64_t index = floor_to_int(coordinate / side_);
  return count_ > 0 ? std::clamp<std::int64_t>(index, 0, count_ - 1) : index;
}

PlanCell PlanGrid::cell_at(const ChartPoint& place) const { return {place.face, index_of(place.u), index_of(place.v)}; }

ChartRect PlanGrid::rect_of(const PlanCell& cell) const {
  const auto range = [&](std::int64_t index) {
    return Range{static_cast<double>(index) * side_, static_cast<double>(index + 1) * side_};
  };
  return {cell.face, range(cell.column), range(cell.row)};
}

std::vector<PlanCell> PlanGrid::cells_under(const ChartRect& rect) const {
  // The rectangle is half-open, so a cell that only touches its high end is left out.
  const auto last = [&](const Range& range) {
    const std::int64_t index = index_of(range.high);
    return static_cast<double>(index) * side_ >= range.high ? std::max(index - 1, index_of(range.low)) : index;
  };
  std::vector<PlanCell> cells;
  for (std::int64_t row = index_of(rect.v.low); row <= last(rect.v); ++row) {
    for (std::int64_t column = index_of(rect.u.low); column <= last(rect.u); ++column)
      cells.push_back({rect.face, column, row});
  }
  return cells;
}

void PlanGrid::for_each_run(std::span<const ChartPoint> places, const RunVisit& visit) const {
  constexpr std::size_t longest = 72;
  for (std::size_t first = 0, end = 0; first < places.size(); first = end) {
    const PlanCell cell = cell_at(places[first]);
    const ChartPoint& start = places[first];
    ChartRect near{cell.face, {start.u, start.u}, {start.v, start.v}};
    // `inner` is a fast test. Rounding may put a place near a border into either cell, so `cell_at` decides those.
    const ChartRect inner = rect_of(cell).grown(-0.5);
    const std::size_t limit = std::min(first + longest, places.size());
    for (end = first + 1; end < limit; ++end) {
      const ChartPoint& place = places[end];
      // The next row of a grid starts a new run, which keeps `near` small.
      const bool is_new_row = end > first + 16 && near.v.width() == 0 && place.v != start.v;
      if (is_new_row || !(inner.contains(place) || cell_at(place) == cell)) break;
      near.u = {std::min(near.u.low, place.u), std::max(near.u.high, place.u)};
      near.v = {std::min(near.v.low, place.v), std::max(near.v.high, place.v)};
    }
    visit(cell, near, first, end);
  }
}

int hidden_level(double reach, double side) {
  int level = 1;
  while (std::ldexp(1.0, level) < std::max(reach, side / chunk_cells)) ++level;
  return level;
}

}  // namespace knoll
