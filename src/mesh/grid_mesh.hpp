#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "scene/chunk.hpp"

namespace knoll {

/// Whether a column or a row of cells lies along the border of a chunk.
inline bool is_outermost(std::int64_t index) { return ((index + 1) & (chunk_cells - 1)) < 2; }

inline bool is_flatter_falling(const std::array<float, 4>& nw_ne_sw_se) {
  return std::fabs(nw_ne_sw_se[0] - nw_ne_sw_se[3]) <= std::fabs(nw_ne_sw_se[1] - nw_ne_sw_se[2]);
}

/// Whether a cell is cut from its north-west corner to its south-east one. It is cut along the diagonal whose ends
/// are nearer in height, which keeps the edges of cliffs and crests from turning into saw teeth.
/// The cells at the corners of a chunk are cut toward those corners, so that each side's seam can be chosen alone.
inline bool is_cut_falling(std::int64_t column, std::int64_t row, const std::array<float, 4>& nw_ne_sw_se) {
  if (is_outermost(column) && is_outermost(row)) return ((column ^ row) & 1) == 0;
  return is_flatter_falling(nw_ne_sw_se);
}

/// A vertex of a square grid that is `cells` wide: `along` a side going clockwise, and `inward` rows from the border.
inline std::uint32_t border_vertex(std::size_t cells, Side side, std::size_t along, std::size_t inward) {
  const std::array<std::size_t, 4> columns{along, cells - inward, cells - along, inward};
  const std::array<std::size_t, 4> rows{inward, along, cells - inward, cells - along};
  const auto index = static_cast<std::size_t>(side);
  return static_cast<std::uint32_t>(rows[index] * (cells + 1) + columns[index]);
}

/// Two triangles for each cell that is at least `margin` cells from the border.
std::vector<std::uint32_t> grid_triangles(const Grid<float>& heights, std::size_t margin = 0);

/// The triangles that a margin of 1 leaves out, for the grid of a chunk.
Seams grid_seams(const Grid<float>& heights);

}  // namespace knoll
