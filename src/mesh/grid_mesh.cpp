#include "mesh/grid_mesh.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace knoll {
namespace {

std::array<std::uint32_t, 6> cell_triangles(const Grid<float>& heights, std::size_t column, std::size_t row) {
  const std::size_t north_west = row * heights.width + column;
  const auto nw = static_cast<std::uint32_t>(north_west);
  const auto sw = static_cast<std::uint32_t>(north_west + heights.width);
  const std::uint32_t ne = nw + 1;
  const std::uint32_t se = sw + 1;
  const std::vector<float>& h = heights.values;
  if (is_cut_falling(static_cast<std::int64_t>(column), static_cast<std::int64_t>(row), {h[nw], h[ne], h[sw], h[se]}))
    return {nw, sw, se, nw, se, ne};
  return {nw, sw, ne, ne, sw, se};
}

Seam seam_of(const Grid<float>& heights, Side side) {
  const std::size_t cells = heights.width - 1;
  const auto vertex = [&](std::size_t along, std::size_t inward) { return border_vertex(cells, side, along, inward); };
  Seam seam;
  seam.level = {vertex(0, 0), vertex(1, 1), vertex(1, 0), vertex(cells - 1, 0), vertex(cells - 1, 1), vertex(cells, 0)};
  for (std::size_t i = 1; i + 1 < cells; ++i) {
    const std::size_t north_west = std::min({vertex(i, 0), vertex(i, 1), vertex(i + 1, 0), vertex(i + 1, 1)});
    const auto cell = cell_triangles(heights, north_west % heights.width, north_west / heights.width);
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
  auto next = indices.begin();
  for (std::size_t row = margin; row + 1 + margin < heights.rows; ++row) {
    for (std::size_t column = margin; column + 1 + margin < heights.width; ++column) {
      next = std::ranges::copy(cell_triangles(heights, column, row), next).out;
    }
  }
  return indices;
}

Seams grid_seams(const Grid<float>& heights) {
  KNOLL_ASSERT(heights.width == heights.rows && heights.width % 2 == 1);
  Seams seams;
  for (const Side side : all_sides) seams[static_cast<std::size_t>(side)] = seam_of(heights, side);
  return seams;
}

}  // namespace knoll
