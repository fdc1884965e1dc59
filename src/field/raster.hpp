#pragma once

// Whole maps of values. A map's first sample is at (0, 0), and its samples are `cell` metres apart.

#include <algorithm>

#include "base/exact.hpp"
#include "field/noise/noise.hpp"
#include "scene/image.hpp"

namespace knoll {

/// Bilinear interpolation. Positions beyond the map are clamped to its edges.
template <class T>
float bilinear(const Grid<T>& map, double column, double row) {
  column = std::clamp(column, 0.0, static_cast<double>(map.width - 1));
  row = std::clamp(row, 0.0, static_cast<double>(map.rows - 1));
  const auto x = static_cast<std::size_t>(static_cast<int>(column));
  const auto y = static_cast<std::size_t>(static_cast<int>(row));
  const auto across = static_cast<float>(column - static_cast<double>(x));
  const std::size_t right = std::min(x + 1, map.width - 1);
  const auto along = [&](std::size_t line) {
    return mix(static_cast<float>(map.at(x, line)), static_cast<float>(map.at(right, line)), across);
  };
  return mix(along(y), along(std::min(y + 1, map.rows - 1)), static_cast<float>(row - static_cast<double>(y)));
}

/// Calls `visit(index, column, row)` for each of the positions, which may lie beyond the map.
template <class Visit>
void for_each_place(const Positions& positions, double cell, const Visit& visit) {
  const std::size_t width = positions.is_grid ? positions.axes[0].size() : 1;
  for (std::size_t row = 0, i = 0; row < positions.axes[1].size(); ++row) {
    const double down = positions.axes[1][row] / cell;
    for (std::size_t column = 0; column < width; ++column, ++i)
      visit(i, positions.axes[0][positions.is_grid ? column : row] / cell, down);
  }
}

/// `bilinear` at each of the positions, times `factor`. An empty map is 0 everywhere. T is `float` or `std::uint8_t`.
template <class T>
void sample_linear(const Grid<T>& map, double cell, const Positions& positions, float factor, std::span<float> out);

/// Catmull-Rom interpolation, which passes through the samples with a continuous slope. Positions beyond the map are
/// clamped to its edges.
void sample_cubic(const Grid<float>& map, double cell, const Positions& positions, std::span<float> out);

/// Approximates a Gaussian blur by three box blurs. `deviation` is the standard deviation in cells, and has little
/// effect on the running time.
void blur(Grid<float>& map, double deviation);

Grid<float> noise_map(const Noise& noise, std::size_t width, std::size_t rows, double cell);

}  // namespace knoll
