#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "scene/chunk.hpp"

namespace knoll {

/// Whether a cell is cut from its north-west corner to its south-east one. It is cut along the diagonal whose ends
/// are nearer in height, which keeps the edges of cliffs and crests from turning into saw teeth.
inline bool is_cut_falling(float north_west, float north_east, float south_west, float south_east) {
  return std::fabs(north_west - south_east) <= std::fabs(north_east - south_west);
}

/// Two triangles for each cell that is at least `margin` cells from the border.
std::vector<std::uint32_t> grid_triangles(const Grid<float>& heights, std::size_t margin = 0);

/// The triangles that a margin of 1 leaves out, for a square grid with an even number of cells. The corner cells
/// are cut toward the grid's corners, so that each side's triangles can be chosen on their own.
std::array<Seam, 4> grid_seams(const Grid<float>& heights);

}  // namespace knoll
