// A thin plate under tension (Smith and Wessel 1990), solved from coarse to fine. Stiffness carries slopes into a void
// without a crease, and tension keeps a wide one, such as a sea, from following them far.

#include "field/image/voids.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/assert.hpp"
#include "field/image/pyramid.hpp"

namespace knoll::imagery {
namespace {

constexpr float finest_tension = 0.004F;  ///< Slopes carry on for about 1 / sqrt of this many samples.
constexpr int finest_sweeps = 16;

/// The means of blocks of two by two samples. A block that has a void becomes a void unless `keeps_partial_blocks` is
/// set, because the mean of its other samples is off centre.
Grid<float> downsampled(const Grid<float>& fine, bool keeps_partial_blocks) {
  Grid<float> coarse((fine.width + 1) / 2, (fine.rows + 1) / 2);
  for (std::size_t row = 0; row < coarse.rows; ++row) {
    for (std::size_t column = 0; column < coarse.width; ++column) {
      float sum = 0;
      int count = 0;
      for (std::size_t corner = 0; corner < 4; ++corner) {
        const float value =
            fine.at(std::min(2 * column + corner % 2, fine.width - 1), std::min(2 * row + corner / 2, fine.rows - 1));
        if (std::isnan(value)) continue;
        sum += value;
        ++count;
      }
      coarse.at(column, row) = count >= (keeps_partial_blocks ? 1 : 4) ? sum / static_cast<float>(count) : unknown;
    }
  }
  return coarse;
}

std::size_t count_known(const Grid<float>& grid) {
  return static_cast<std::size_t>(std::ranges::count_if(grid.values, [](float value) { return !std::isnan(value); }));
}

/// The five indices around one, mirrored at the ends.
std::array<std::size_t, 5> around(std::size_t index, std::size_t count) {
  const auto before = [&](std::size_t steps) {
    return index >= steps ? index - steps : std::min(steps - index - 1, count - 1);
  };
  const auto after = [&](std::size_t steps) {
    return index + steps < count ? index + steps : count - 1 - std::min(index + steps - count, count - 1);
  };
  return {before(2), before(1), index, after(1), after(2)};
}

/// Voids side by side in a row.
struct Run {
  std::uint32_t row;
  std::uint32_t first;
  std::uint32_t end;
};

std::vector<Run> runs_of(const Grid<float>& grid) {
  std::vector<Run> runs;
  for (std::uint32_t row = 0; row < grid.rows; ++row) {
    for (std::uint32_t column = 0; column < grid.width; ++column) {
      if (!std::isnan(grid.at(column, row))) continue;
      if (runs.empty() || runs.back().row != row || runs.back().end != column) runs.push_back({row, column, column});
      ++runs.back().end;
    }
  }
  return runs;
}

/// One sweep of over-relaxation along a run. It makes three passes over every third sample, so that no update depends
/// on the one just before it and the processor can overlap them.
void relax(Grid<float>& grid, const Run& run, float tension) {
  const float rate = 1.4F / (20 + 4 * tension);
  const std::array<std::size_t, 5> y = around(run.row, grid.rows);
  for (std::size_t start = run.first; start < std::min(run.first + 3, run.end); ++start) {
    for (std::size_t column = start; column < run.end; column += 3) {
      const std::array<std::size_t, 5> x = around(column, grid.width);
      float& own = grid.at(column, run.row);
      const auto rise = [&](std::size_t i, std::size_t j) { return grid.at(x[i], y[j]) - own; };
      const float beside = (rise(1, 2) + rise(3, 2)) + (rise(2, 1) + rise(2, 3));
      const float diagonal = (rise(1, 1) + rise(3, 1)) + (rise(1, 3) + rise(3, 3));
      const float beyond = (rise(0, 2) + rise(4, 2)) + (rise(2, 0) + rise(2, 4));
      own += ((8 + tension) * beside - 2 * diagonal - beyond) * rate;
    }
  }
}

void fill_level(Grid<float>& grid, float tension, int sweeps) {
  const std::vector<Run> runs = runs_of(grid);
  if (runs.empty()) return;
  Grid<float> guess = downsampled(grid, false);
  // If the known samples are scattered, too few blocks are complete to represent them, so partial blocks count too.
  if (count_known(guess) * 8 < count_known(grid)) guess = downsampled(grid, true);
  fill_level(guess, 4 * tension, std::min(2 * sweeps, 256));
  guess = upsampled(guess, grid.width, grid.rows);
  for (const Run& run : runs) {
    std::copy_n(&guess.at(run.first, run.row), run.end - run.first, &grid.at(run.first, run.row));
  }
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (const Run& run : runs) relax(grid, run, tension);
  }
}

}  // namespace

void fill_voids(Grid<float>& grid) {
  float low = std::numeric_limits<float>::max();
  float high = -low;
  for (const float value : grid.values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  KNOLL_ASSERT(low <= high);
  fill_level(grid, finest_tension, finest_sweeps);
  for (float& value : grid.values) value = std::clamp(value, low, high);
}

}  // namespace knoll::imagery
