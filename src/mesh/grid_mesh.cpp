#include "mesh/grid_mesh.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace knoll {
namespace {

/// It has no branch, since the way that a cell is cut is hard to predict.
std::array<std::uint32_t, 6> two_triangles(std::uint32_t nw, std::uint32_t width, bool is_falling) {
  const std::uint32_t right = 1U - static_cast<std::uint32_t>(is_falling);
  const std::uint32_t down = width & (right - 1U);
  return {nw, nw + width, nw + 1 + down, nw + right, nw + width + 1 - right, nw + width + 1 - down};
}

std::array<std::uint32_t, 6> cell_triangles(const Grid<float>& heights, std::size_t column, std::size_t row) {
  const float* const north = &heights.values[row * heights.width + column];
  const float* const south = north + heights.width;
  return two_triangles(static_cast<std::uint32_t>(row * heights.width + column),
                       static_cast<std::uint32_t>(heights.width),
                       is_cut_falling(static_cast<std::int64_t>(column), static_cast<std::int64_t>(row),
                                      {north[0], north[1], south[0], south[1]}));
}

Seam seam_of(const Grid<float>& heights, Side side) {
  const std::size_t cells = heights.width - 1;
  const auto vertex = [&](std::size_t along, std::size_t inward) { return border_vertex(cells, side, along, inward); };
  Seam seam;
  seam.level = {vertex(0, 0), vertex(1, 1), vertex(1, 0), vertex(cells - 1, 0), vertex(cells - 1, 1), vertex(cells, 0)};
  seam.level.reserve(6 * (cells - 1));
  seam.coarse.reserve(9 * cells / 2 - 6);
  for (std::size_t i = 1; i + 1 < cells; ++i) {
    const std::uint32_t north_west = std::min({vertex(i, 0), vertex(i, 1), vertex(i + 1, 0), vertex(i + 1, 1)});
    const auto width = static_cast<std::uint32_t>(heights.width);
    const auto cell = cell_triangles(heights, north_west % width, north_west / width);
    seam.level.insert(seam.level.end(), cell.begin(), cell.end());
  }
  for (std::size_t i = 0; i < cells; i += 2) {
    seam.coarse.insert(seam.coarse.end(), {vertex(i, 0), vertex(i + 1, 1), vertex(i + 2, 0)});
    if (i > 0) seam.coarse.insert(seam.coarse.end(), {vertex(i, 0), vertex(i, 1), vertex(i + 1, 1)});
    if (i > 0) seam.coarse.insert(seam.coarse.end(), {vertex(i, 0), vertex(i - 1, 1), vertex(i, 1)});
  }
  return seam;
}

}  // namespace

std::vector<std::uint32_t> grid_triangles(const Grid<float>& heights, std::size_t margin) {
  KNOLL_ASSERT(heights.width > 2 * margin && heights.rows > 2 * margin);
  std::vector<std::uint32_t> indices(6 * (heights.width - 1 - 2 * margin) * (heights.rows - 1 - 2 * margin));
  std::uint32_t* next = indices.data();
  const auto width = static_cast<std::uint32_t>(heights.width);
  for (std::size_t row = margin; row + 1 + margin < heights.rows; ++row) {
    const float* const north = &heights.values[row * width];
    const float* const south = north + width;
    const bool has_corners = is_outermost(static_cast<std::int64_t>(row));
    for (std::size_t x = margin; x + 1 + margin < width; ++x, next += 6) {
      const bool is_falling = is_flatter_falling({north[x], north[x + 1], south[x], south[x + 1]});
      const auto cell = has_corners ? cell_triangles(heights, x, row)
                                    : two_triangles(static_cast<std::uint32_t>(row * width + x), width, is_falling);
      for (std::size_t i = 0; i < cell.size(); ++i) next[i] = cell[i];
    }
  }
  return indices;
}

Seams grid_seams(const Grid<float>& heights) {
  KNOLL_ASSERT(heights.width == heights.rows && heights.width % 2 == 1 && heights.width > 1);
  Seams seams;
  for (const Side side : all_sides) seams[static_cast<std::size_t>(side)] = seam_of(heights, side);
  return seams;
}

}  // namespace knoll
