#pragma once

// Where a unit can get. It shares no code with the repair that it checks.

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "scene/image.hpp"

namespace knoll::test {

/// For each cell, the fewest steps after which a square unit that begins over cell (x, y) covers it, or -1.
/// The unit steps along rows and columns, and so cuts no corners, and covers no cell above `hardest`.
inline Grid<int> walk(const Grid<std::uint8_t>& map, std::int64_t x, std::int64_t y, int unit, int hardest) {
  const auto width = static_cast<std::int64_t>(map.width);
  const auto rows = static_cast<std::int64_t>(map.rows);
  Grid<int> steps(map.width, map.rows, 1, -1);
  std::vector<std::uint8_t> is_tried(map.values.size());
  std::vector<std::size_t> body;
  std::deque<std::array<std::int64_t, 3>> queue;
  const auto try_at = [&](std::int64_t left, std::int64_t top, std::int64_t count) {
    if (left < 0 || top < 0 || left + unit > width || top + unit > rows) return;
    const auto first = static_cast<std::size_t>(top * width + left);
    if (std::exchange(is_tried[first], 1) != 0) return;
    if (std::ranges::any_of(body, [&](std::size_t part) { return map.values[first + part] > hardest; })) return;
    for (const std::size_t part : body) {
      if (steps.values[first + part] < 0) steps.values[first + part] = static_cast<int>(count);
    }
    queue.push_back({left, top, count});
  };
  for (int i = 0; i < unit * unit; ++i) body.push_back(static_cast<std::size_t>(i / unit * width + i % unit));
  for (int i = 0; i < unit * unit; ++i) try_at(x - i % unit, y - i / unit, 0);
  for (; !queue.empty(); queue.pop_front()) {
    const auto [left, top, count] = queue.front();
    for (const int way : {-1, 1}) {
      try_at(left + way, top, count + 1);
      try_at(left, top + way, count + 1);
    }
  }
  return steps;
}

}  // namespace knoll::test
