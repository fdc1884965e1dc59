#pragma once

#include <vector>

#include "world/world.hpp"

namespace knoll {

/// A sheet's samples as images. Those that were not asked for are empty.
struct Maps {
  Grid<float> heights;
  Image color;
  Image normals;  ///< Red is east, green north and blue up.
  std::vector<Image> splats;
};

struct MapChoice {
  bool color = false;
  bool normals = false;
  bool splats = false;
};

/// Windows of at most `cells` cells a side that cover a sheet. Neighbours share `overlap` samples.
std::vector<Window> windows_of(const Sheet& sheet, std::size_t cells, std::size_t overlap);

Result<Maps> make_maps(const World& world, const Sheet& sheet, MapChoice wanted, const Jobs& jobs);

/// The heights from `range.low` to `range.high` as 0 to 65535.
Grid<std::uint16_t> to_sixteen_bits(const Grid<float>& heights, const Range& range);

}  // namespace knoll
