#include "field/image/sea.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace knoll::imagery {
namespace {

/// The floor falls by this many metres with each pixel from the coast, down to `sea_depth`.
constexpr float shelf_step = 2;
constexpr float sea_depth = 30;

using Pixels = std::vector<std::uint32_t>;

template <class Visit>
void for_each_beside(const Grid<float>& grid, std::uint32_t pixel, const Visit& visit) {
  const auto width = static_cast<std::uint32_t>(grid.width);
  if (pixel % width > 0) visit(pixel - 1);
  if (pixel % width + 1 < width) visit(pixel + 1);
  if (pixel >= width) visit(pixel - width);
  if (pixel + width < grid.values.size()) visit(pixel + width);
}

/// Connected pixels that are all voids, or all at sea level.
struct Expanse {
  Pixels pixels;
  Pixels shore = {};  ///< Those that lie beside another sort of pixel.
  std::vector<float> coast = {};
  bool is_broad = false;  ///< Whether any pixel has only the expanse around it.
};

Expanse flood_from(std::uint32_t start, const Grid<float>& heights, std::vector<bool>& seen) {
  const float own = heights.values[start];
  Expanse expanse{{start}};
  seen[start] = true;
  for (std::size_t next = 0; next < expanse.pixels.size(); ++next) {
    const std::uint32_t pixel = expanse.pixels[next];
    int alike = 0;
    for_each_beside(heights, pixel, [&](std::uint32_t beside) {
      const float height = heights.values[beside];
      if (std::isnan(own) ? std::isnan(height) : height == own) {
        ++alike;
        if (!seen[beside]) expanse.pixels.push_back(beside);
        seen[beside] = true;
      } else if (!std::isnan(height)) {
        expanse.shore.push_back(pixel);
        expanse.coast.push_back(height);
      }
    });
    expanse.is_broad = expanse.is_broad || alike == 4;
  }
  return expanse;
}

bool is_sea(Expanse& expanse, bool is_void, float sea_level, float low_ground) {
  if (expanse.coast.empty()) return false;
  const auto quartile = expanse.coast.begin() + static_cast<std::ptrdiff_t>(expanse.coast.size() / 4);
  std::ranges::nth_element(expanse.coast, quartile);
  // Ground at sea level beside deeper ground is the shore of a map that has measured its sea.
  return is_void ? *quartile <= low_ground : expanse.is_broad && *quartile > sea_level;
}

void sink(const Expanse& sea, Grid<float>& heights, float sea_level, float metres) {
  const float floor = sea_level - sea_depth / metres;
  for (const std::uint32_t pixel : sea.pixels) heights.values[pixel] = floor;
  Pixels ring = sea.shore;
  for (const std::uint32_t pixel : ring) heights.values[pixel] = sea_level - shelf_step / metres;
  for (int steps = 2; static_cast<float>(steps) * shelf_step < sea_depth; ++steps) {
    Pixels next;
    for (const std::uint32_t pixel : ring) {
      for_each_beside(heights, pixel, [&](std::uint32_t beside) {
        if (heights.values[beside] != floor) return;
        heights.values[beside] = sea_level - static_cast<float>(steps) * shelf_step / metres;
        next.push_back(beside);
      });
    }
    ring = std::move(next);
  }
}

}  // namespace

void deepen_sea(Grid<float>& heights, float sea_level, float metres) {
  float highest = sea_level;
  for (const float height : heights.values) highest = height > highest ? height : highest;
  const float low_ground = sea_level + std::max(50 / metres, (highest - sea_level) / 10);
  std::vector<bool> seen(heights.values.size());
  for (std::size_t row = 0; row < heights.rows; ++row) {
    const std::size_t stride = row == 0 || row + 1 == heights.rows ? 1 : std::max<std::size_t>(heights.width - 1, 1);
    for (std::size_t column = 0; column < heights.width; column += stride) {
      const auto pixel = static_cast<std::uint32_t>(row * heights.width + column);
      const bool is_void = std::isnan(heights.values[pixel]);
      if (seen[pixel] || (!is_void && heights.values[pixel] != sea_level)) continue;
      Expanse expanse = flood_from(pixel, heights, seen);
      if (is_sea(expanse, is_void, sea_level, low_ground)) sink(expanse, heights, sea_level, metres);
    }
  }
}

}  // namespace knoll::imagery
