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
  Image roughness = {};  ///< It comes with the colour, if any material has a roughness map.
};

struct MapChoice {
  bool color = false;
  bool normals = false;
  bool splats = false;
};

/// Samples a sheet into images. `materials` are those of the world's palette, and may be empty unless `wanted.color`.
Result<Maps> make_maps(const World& world, const std::vector<Material>& materials, const Sheet& sheet, MapChoice wanted,
                       const Jobs& jobs);

/// An empty range, from which `widened` can start.
constexpr Range no_heights{1e300, -1e300};
/// `range`, extended to include `heights`, which must not be empty.
Range widened(const Range& range, std::span<const float> heights);

/// The heights from `range.low` to `range.high` as 0 to 65535.
Grid<std::uint16_t> to_sixteen_bits(const Grid<float>& heights, const Range& range);

}  // namespace knoll
