#include "world/heights/footholds.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace knoll {
namespace {

/// The samples of a window at altitude 0.
Buffer<DVec3> feet_of(const HeightDomain& domain, const Sheet& sheet, const Window& window, Scratch& scratch) {
  const Buffer<> heights = scratch.take(window.width * window.rows);
  std::ranges::fill(heights, 0.0F);
  Buffer<DVec3> feet = scratch.take<DVec3>(heights.size());
  domain.lift(sheet.positions(window, scratch), heights, feet, scratch.take<Vec3>(heights.size()));
  return feet;
}

/// The vertical line through an object.
struct Vertical {
  DVec3 point;
  DVec3 up;

  /// Positive if it passes to the left of a line, seen from above.
  [[nodiscard]] double side_of(const DVec3& from, const DVec3& to) const {
    return dot(cross(to - from, point - from), up);
  }
};

/// Finds by bisection which of `cells` cells holds a point. `beyond(n)` is positive if the point is past grid line n.
/// The result is -1 or `cells` for a point just outside the sheet, and empty for one further out.
template <class Beyond>
std::optional<std::int32_t> cell_between(std::int32_t cells, const Beyond& beyond) {
  // A sheet may wrap around a planet, where `beyond` is not monotonic, so each quarter is searched separately. The
  // cells outside the sheet are tried last: they overlap the inner ones on such a sheet, and are degenerate at a pole.
  const std::int32_t stride = std::max(cells / 4, 1);
  double at_low = beyond(0);
  const bool is_before = at_low < 0;
  for (std::int32_t low = 0; low < cells; low += stride) {
    std::int32_t high = std::min(low + stride, cells);
    const double at_high = beyond(high);
    if (at_low >= 0 && (at_high < 0 || (at_high == 0 && high == cells))) {
      while (high - low > 1) (beyond((low + high) / 2) >= 0 ? low : high) = (low + high) / 2;
      return low;
    }
    at_low = at_high;
  }
  if (is_before && beyond(-1) >= 0) return -1;
  if (at_low > 0 && beyond(cells + 1) <= 0) return cells;
  return std::nullopt;
}

/// Calls `visit(column, row, place)` for the samples round the edge of a sheet.
template <class Visit>
void along_edges(const HeightDomain& domain, const Sheet& sheet, Scratch& scratch, const Visit& visit) {
  const auto last_column = static_cast<std::int64_t>(sheet.width - 1);
  const auto last_row = static_cast<std::int64_t>(sheet.rows - 1);
  for (const Window& edge : {Window{0, 0, sheet.width, 1}, Window{0, last_row, sheet.width, 1},
                             Window{0, 0, 1, sheet.rows}, Window{last_column, 0, 1, sheet.rows}}) {
    const Buffer<DVec3> feet = feet_of(domain, sheet, edge, scratch);
    for (std::size_t i = 0; i < feet.size(); ++i) {
      visit(static_cast<std::int32_t>(edge.column) + static_cast<std::int32_t>(i % edge.width),
            static_cast<std::int32_t>(edge.row) + static_cast<std::int32_t>(i / edge.width),
            std::array{feet[i].x, feet[i].y, feet[i].z});
    }
  }
}

/// The samples round the edge of a sheet that are corners of footholds, by column and row.
std::set<std::array<std::int32_t, 2>> held_on_edges(const Sheet& sheet, std::span<const Foothold> footholds) {
  const auto is_at_end = [](std::int32_t cell, std::size_t samples) {
    return cell <= 0 || static_cast<std::size_t>(cell) + 2 >= samples;
  };
  std::set<std::array<std::int32_t, 2>> held;
  for (const Foothold& foothold : footholds) {
    if (!is_at_end(foothold.column, sheet.width) && !is_at_end(foothold.row, sheet.rows)) continue;
    for (std::int32_t corner = 0; corner < 4; ++corner)
      held.insert({foothold.column + corner % 2, foothold.row + corner / 2});
  }
  return held;
}

}  // namespace

std::vector<Foothold> footholds_on(const HeightDomain& domain, const Sheet& sheet, std::span<const Object> objects,
                                   Scratch& scratch) {
  if (objects.empty()) return {};
  const auto vertical_of = [&](std::size_t i) {
    return Vertical{objects[i].position, domain.compass(objects[i].position).up};
  };
  // On every sheet a column lies in an upright plane, so two rows tell which columns an object is between.
  const Window band{-1, static_cast<std::int64_t>(sheet.rows - 1) / 2, sheet.width + 2, 2};
  const Buffer<DVec3> across = feet_of(domain, sheet, band, scratch);
  std::vector<std::vector<std::uint32_t>> in_column(sheet.width + 1);
  for (std::uint32_t i = 0; i < objects.size(); ++i) {
    const Vertical vertical = vertical_of(i);
    const auto column = cell_between(static_cast<std::int32_t>(sheet.width - 1), [&](std::ptrdiff_t line) {
      const DVec3* const foot = across.data() + line + 1;
      return vertical.side_of(foot[0], foot[band.width]);
    });
    if (column) in_column.begin()[*column + 1].push_back(i);
  }

  std::vector<Foothold> footholds;
  for (std::size_t slot = 0; slot < in_column.size(); ++slot) {
    if (in_column[slot].empty()) continue;
    const std::int32_t column = static_cast<std::int32_t>(slot) - 1;
    const Buffer<DVec3> strip = feet_of(domain, sheet, {column, -1, 2, sheet.rows + 2}, scratch);
    const auto corners_from = [&](std::ptrdiff_t row) { return strip.data() + 2 * (row + 1); };
    for (const std::uint32_t i : in_column[slot]) {
      const Vertical vertical = vertical_of(i);
      const auto row = cell_between(static_cast<std::int32_t>(sheet.rows - 1), [&](std::ptrdiff_t line) {
        return vertical.side_of(corners_from(line)[1], corners_from(line)[0]);
      });
      if (!row) continue;
      const DVec3* const corners = corners_from(*row);
      footholds.push_back({column, *row,
                           static_cast<std::uint8_t>(vertical.side_of(corners[3], corners[0]) >= 0 ? 0b1101 : 0b1011),
                           static_cast<std::uint8_t>(vertical.side_of(corners[2], corners[1]) >= 0 ? 0b0111 : 0b1110)});
    }
  }
  return footholds;
}

std::vector<std::vector<Foothold>> footholds_on(const HeightDomain& domain, std::span<const Sheet> sheets,
                                                std::span<const Object> objects, Scratch& scratch) {
  std::vector<std::vector<Foothold>> footholds(sheets.size());
  std::set<std::array<double, 3>> shared;
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    footholds[i] = footholds_on(domain, sheets[i], objects, scratch);
    const auto held = held_on_edges(sheets[i], footholds[i]);
    along_edges(domain, sheets[i], scratch, [&](std::int32_t column, std::int32_t row, const auto& place) {
      if (held.contains({column, row})) shared.insert(place);
    });
  }
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    along_edges(domain, sheets[i], scratch, [&](std::int32_t column, std::int32_t row, const auto& place) {
      if (shared.contains(place)) footholds[i].push_back(vertex_foothold(column, row));
    });
    std::ranges::stable_sort(footholds[i], {}, &Foothold::column);
  }
  return footholds;
}

}  // namespace knoll
