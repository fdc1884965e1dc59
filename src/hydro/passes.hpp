#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scene/image.hpp"

namespace knoll {

/// Where water leaves one basin for another.
struct Saddle {
  float height;
  std::uint32_t cell;
  std::uint8_t way;  ///< The neighbour of `cell` in the other basin.
};

/// For each of `count` basins, the pass by which it spills towards basin 0, which holds the map's edges. The returned
/// height is that of the highest pass on the whole way to basin 0, and so the level of the basin's lake.
std::vector<Saddle> find_spills(const Grid<float>& heights, std::span<const std::uint32_t> basins, std::uint32_t count);

}  // namespace knoll
