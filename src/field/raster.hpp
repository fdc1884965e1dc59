#pragma once

// Whole maps of values. A map's first sample is at (0, 0), and its samples are `cell` metres apart.

#include <algorithm>

#include "base/exact.hpp"
#include "field/noise.hpp"
#include "scene/image.hpp"

namespace knoll {

/// A blend of the nearest four samples. Beyond its edges a map keeps their values.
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

/// Close to a Gaussian blur with a standard deviation of `deviation` cells, in the same time for any.
void blur(Grid<float>& map, double deviation);

Grid<float> noise_map(const Noise& noise, std::size_t width, std::size_t rows, double cell);

}  // namespace knoll
