#pragma once

// Where a unit can get. It shares no code with the repair that it checks.

#include <array>
#include <deque>

#include "scene/image.hpp"

namespace knoll::test {

/// For each cell, the fewest steps after which a square unit that begins over cell (x, y) covers it, or -1.
/// The unit steps along rows and columns, and so cuts no corners, and covers no cell above `hardest`.
inline Grid<int> walk(const Grid<std::uint8_t>& map, std::int64_t x, std::int64_t y, int unit, int hardest) {
  const auto width = static_cast<std::int64_t>(map.width);
  const auto rows = static_cast<std::int64_t>(map.rows);
  Grid<int> steps(map.width, map.rows, 1, -1);
  std::vector<bool> is_tried(map.values.size());
  std::deque<std::array<std::int64_t, 3>> queue;
  for (int i = 0; i < unit * unit; ++i) queue.push_back({x - i % unit, y - i / unit, 0});
  for (; !queue.empty(); queue.pop_front()) {
    const auto [left, top, count] = queue.front();
    if (left < 0 || top < 0 || left + unit > width || top + unit > rows) continue;
    const auto index = [&, first = top * width + left](int i) {
      return static_cast<std::size_t>(first + i / unit * width + i % unit);
    };
    bool fits = !is_tried[index(0)];
    is_tried[index(0)] = true;
    for (int i = 0; fits && i < unit * unit; ++i) fits = map.values[index(i)] <= hardest;
    if (!fits) continue;
    for (int i = 0; i < unit * unit; ++i) {
      if (steps.values[index(i)] < 0) steps.values[index(i)] = static_cast<int>(count);
    }
    for (const int way : {-1, 1}) {
      queue.push_back({left + way, top, count + 1});
      queue.push_back({left, top + way, count + 1});
    }
  }
  return steps;
}

}  // namespace knoll::test
