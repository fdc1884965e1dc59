#include "hydro/drainage.hpp"

#include <gtest/gtest.h>

#include <queue>

#include "field/raster.hpp"

namespace knoll {
namespace {

/// The textbook priority flood, which shares nothing with Drainage.
Grid<float> flooded(const Grid<float>& heights, float sea) {
  Grid<float> levels = heights;
  std::vector<bool> seen(heights.values.size());
  using Entry = std::pair<float, std::size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> front;
  for (std::size_t cell = 0; cell < seen.size(); ++cell) {
    const bool is_edge = cell < heights.width || cell + heights.width >= seen.size() || (cell + 1) % heights.width < 2;
    if (!is_edge && heights.values[cell] > sea) continue;
    seen[cell] = true;
    front.emplace(heights.values[cell], cell);
  }
  while (!front.empty()) {
    const auto [level, cell] = front.top();
    front.pop();
    for (std::size_t way = 0; way < 8; ++way) {
      const std::size_t x = cell % heights.width + static_cast<std::size_t>(neighbour_columns[way]);
      const std::size_t y = cell / heights.width + static_cast<std::size_t>(neighbour_rows[way]);
      if (x >= heights.width || y >= heights.rows || seen[y * heights.width + x]) continue;
      seen[y * heights.width + x] = true;
      front.emplace(levels.at(x, y) = std::max(level, heights.at(x, y)), y * heights.width + x);
    }
  }
  return levels;
}

/// Hills, white noise, terraces with many ties, and a plain.
std::vector<Grid<float>> awkward_maps(std::size_t width, std::size_t rows) {
  std::vector maps(4, noise_map(Noise({.scale = 24}, 2, {width}, 10), width, rows, 1));
  for (std::size_t i = 0; i < width * rows; ++i) {
    maps[1].values[i] = static_cast<float>(Random{rows}.with(i).between(-10, 10));
    maps[2].values[i] = std::floor(maps[2].values[i]);
    maps[3].values[i] = 0;
  }
  return maps;
}

void expect_sound(const Grid<float>& map, const Routing& routing) {
  Drainage drainage;
  drainage.route(map, routing, {});
  Grid<float> filled = map;
  drainage.fill(filled);
  EXPECT_EQ(filled.values, flooded(map, routing.sea_level).values);

  std::vector<std::size_t> catchments(map.values.size(), 1);
  drainage.accumulate(catchments);
  std::size_t drained = 0;
  for (std::uint32_t cell = 0; cell < catchments.size(); ++cell) {
    if (drainage.is_outlet(cell)) drained += catchments[cell];
    ASSERT_LE(filled.values[drainage.receiver(cell)], filled.values[cell]);
  }
  EXPECT_EQ(drained, map.values.size());
}

TEST(Drainage, FillsLikeAPriorityFloodAndBringsAllRainToAnOutletWithoutClimbing) {
  for (const auto& [width, rows] : {std::pair{2U, 2U}, {3U, 3U}, {2U, 9U}, {40U, 3U}, {97U, 61U}, {33U, 150U}}) {
    for (const Grid<float>& map : awkward_maps(width, rows)) {
      expect_sound(map, {});
      expect_sound(map, {.sea_level = -3, .wander = 0.9F, .seed = {5}});
    }
  }
}

TEST(Drainage, WaterRunsStraightDownATiltedPlane) {
  Grid<float> map(20, 9);
  for (std::size_t i = 0; i < map.values.size(); ++i) map.values[i] = -static_cast<float>(i % 20);
  Drainage drainage;
  drainage.route(map, {}, {});
  std::vector<int> catchments(map.values.size(), 1);
  drainage.accumulate(catchments);
  for (std::size_t x = 1; x < 20; ++x) EXPECT_EQ(catchments[80 + x], x);
}

}  // namespace
}  // namespace knoll
