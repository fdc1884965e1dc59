// Removes quantisation steps by reducing the surface's curvature, from coarse to fine, while keeping each sample within
// half a step of its value.

#include "field/image/steps.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/assert.hpp"
#include "field/image/pyramid.hpp"

namespace knoll::imagery {
namespace {

constexpr int smoothing_sweeps = 12;
constexpr float smoothing_rate = 1.0F / 12;  ///< Stable below 1/8.

/// Each sample must stay within `slack` of `middle`.
struct Bounds {
  Grid<float> middle;
  Grid<float> slack;
};

Bounds downsampled(const Grid<float>& middle, const Grid<float>& slack) {
  const Grid<float> blank((middle.width + 1) / 2, (middle.rows + 1) / 2);
  Bounds coarse{blank, blank};
  for (std::size_t row = 0; row < blank.rows; ++row) {
    for (std::size_t column = 0; column < blank.width; ++column) {
      std::array<float, 4> values{};
      float room = 0;
      for (std::size_t corner = 0; corner < 4; ++corner) {
        const std::size_t x = 2 * column + corner % 2;
        const std::size_t y = 2 * row + corner / 2;
        values[corner] = x < middle.width && y < middle.rows
                             ? middle.at(x, y)
                             : extended_at(middle, static_cast<std::ptrdiff_t>(x), static_cast<std::ptrdiff_t>(y));
        room += slack.at(std::min(x, slack.width - 1), std::min(y, slack.rows - 1));
      }
      // Where a block crosses a step its rounding errors have both signs, so its mean is nearer the truth.
      const bool is_level = std::ranges::count(values, values[0]) == 4;
      coarse.middle.at(column, row) = ((values[0] + values[1]) + (values[2] + values[3])) * 0.25F;
      coarse.slack.at(column, row) = room * (is_level ? 0.25F : 0.15F);
    }
  }
  return coarse;
}

/// Lessens the second differences along a row. Its ends are free, so a slope runs out straight.
void unbend_row(std::span<float> row, std::vector<float>& bends) {
  for (std::size_t i = 1; i + 1 < row.size(); ++i) bends[i + 1] = (row[i - 1] - row[i]) + (row[i + 1] - row[i]);
  for (std::size_t i = 0; i < row.size(); ++i)
    row[i] -= ((bends[i] + bends[i + 2]) - 2 * bends[i + 1]) * smoothing_rate;
}

/// Lessens the second differences along the columns and the rows, and then clamps each sample to its bounds, all in one
/// pass over the memory.
void sweep(Grid<float>& surface, const Grid<float>& middle, const Grid<float>& slack) {
  KNOLL_ASSERT(surface.width == middle.width && surface.rows == middle.rows);
  KNOLL_ASSERT(slack.width == middle.width && slack.rows == middle.rows);
  const std::size_t width = surface.width;
  std::vector<float> above(width);
  std::vector<float> here(width);
  std::vector<float> below(width);
  std::vector<float> along(width + 2);
  for (std::size_t row = 0; row < surface.rows; ++row) {
    float* values = &surface.at(0, row);
    std::swap(above, here);
    std::swap(here, below);
    if (row + 2 < surface.rows) {
      const float* next = values + width;
      for (std::size_t i = 0; i < width; ++i) below[i] = (values[i] - next[i]) + (next[i + width] - next[i]);
    } else {
      std::ranges::fill(below, 0.0F);
    }
    for (std::size_t i = 0; i < width; ++i) values[i] -= ((above[i] + below[i]) - 2 * here[i]) * smoothing_rate;
    unbend_row({values, width}, along);
    const float* centre = &middle.at(0, row);
    const float* room = &slack.at(0, row);
    for (std::size_t i = 0; i < width; ++i) {
      const float low = centre[i] - room[i];
      const float high = centre[i] + room[i];
      const float raised = values[i] > low ? values[i] : low;
      values[i] = raised < high ? raised : high;
    }
  }
}

Grid<float> smoothest(const Grid<float>& middle, const Grid<float>& slack) {
  Grid<float> surface = [&] {
    if (std::max(middle.width, middle.rows) < 8) return middle;
    const Bounds coarse = downsampled(middle, slack);
    return upsampled(smoothest(coarse.middle, coarse.slack), middle.width, middle.rows);
  }();
  for (int count = 0; count < smoothing_sweeps; ++count) sweep(surface, middle, slack);
  return surface;
}

}  // namespace

Grid<float> without_steps(const Grid<float>& rounded, float step) {
  KNOLL_ASSERT(step > 0);
  return smoothest(rounded, Grid<float>(rounded.width, rounded.rows, 1, step / 2));
}

}  // namespace knoll::imagery
