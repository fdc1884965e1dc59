#include "field/image/pyramid.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace knoll::imagery {
namespace {

/// A quarter of the way from `near` to `next`, on the cubic through all four.
float quarter_on(float before, float near, float next, float after) {
  return near + (((next - near) * 35 - (before - near) * 7) - (after - near) * 5) * (1.0F / 128);
}

}  // namespace

float extended_at(const Grid<float>& grid, std::ptrdiff_t column, std::ptrdiff_t row) {
  const std::ptrdiff_t last_column = static_cast<std::ptrdiff_t>(grid.width) - 1;
  const std::ptrdiff_t last_row = static_cast<std::ptrdiff_t>(grid.rows) - 1;
  const std::ptrdiff_t x = std::clamp<std::ptrdiff_t>(column, 0, last_column);
  const std::ptrdiff_t y = std::clamp<std::ptrdiff_t>(row, 0, last_row);
  if (x != column) {
    const float edge = extended_at(grid, x, row);
    return last_column == 0 ? edge : edge + (edge - extended_at(grid, 2 * x - column, row));
  }
  const float edge = grid.at(static_cast<std::size_t>(x), static_cast<std::size_t>(y));
  return y == row || last_row == 0 ? edge : edge + (edge - extended_at(grid, x, 2 * y - row));
}

Grid<float> upsampled(const Grid<float>& coarse, std::size_t width, std::size_t rows) {
  KNOLL_ASSERT((width + 1) / 2 == coarse.width && (rows + 1) / 2 == coarse.rows);
  Grid<float> fine(width, rows);
  std::vector<float> line(coarse.width + 4);
  for (std::size_t row = 0; row < rows; ++row) {
    const auto y = static_cast<std::ptrdiff_t>(row / 2);
    const std::ptrdiff_t onward = row % 2 == 0 ? -1 : 1;
    const bool is_inner_row = y >= 2 && row / 2 + 2 < coarse.rows;
    const std::ptrdiff_t stride = onward * static_cast<std::ptrdiff_t>(coarse.width);
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (is_inner_row && i >= 2 && i < coarse.width + 2) {
        const float* near = &coarse.at(i - 2, row / 2);
        line[i] = quarter_on(near[-stride], *near, near[stride], near[2 * stride]);
      } else {
        const auto at = [&](std::ptrdiff_t steps) {
          return extended_at(coarse, static_cast<std::ptrdiff_t>(i) - 2, y + steps * onward);
        };
        line[i] = quarter_on(at(-1), at(0), at(1), at(2));
      }
    }
    for (std::size_t column = 0; column < width; ++column) {
      const float* near = &line[column / 2 + 2];
      const std::ptrdiff_t step = column % 2 == 0 ? -1 : 1;
      fine.at(column, row) = quarter_on(near[-step], *near, near[step], near[2 * step]);
    }
  }
  return fine;
}

}  // namespace knoll::imagery
