#include "mesh/grid_morph.hpp"

#include "base/assert.hpp"
#include "mesh/grid_mesh.hpp"

namespace knoll {

std::vector<MeshPlace> grid_places(std::size_t cells, const CellCut& is_falling, std::span<const Vec3> uneven) {
  KNOLL_ASSERT(cells % 2 == 0 && (uneven.empty() || uneven.size() == (cells + 1) * (cells + 1)));
  // How far each column and each row is across its coarse cell.
  std::vector<Vec2> shares(cells + 1, Vec2(0));
  for (std::size_t i = 1; i < cells; i += 2) {
    const auto share = [&](std::size_t stride, int axis) {
      const auto from_first = [&](std::size_t at) {
        return uneven[at * stride][axis] - uneven[(i - 1) * stride][axis];
      };
      return !uneven.empty() && from_first(i + 1) > 0 ? from_first(i) / from_first(i + 1) : 0.5F;
    };
    shares[i] = {share(1, 0), share(cells + 1, 2)};
  }
  const auto coarse = [&](std::size_t column, std::size_t row) {
    return static_cast<std::uint32_t>(row / 2 * (cells / 2 + 1) + column / 2);
  };
  std::vector<MeshPlace> places((cells + 1) * (cells + 1));
  for (std::size_t row = 0, i = 0; row <= cells; ++row) {
    for (std::size_t column = 0; column <= cells; ++column, ++i) {
      const std::uint32_t nw = coarse(column, row);
      const std::uint32_t ne = coarse(column + 1, row);
      const std::uint32_t sw = coarse(column, row + 1);
      const std::uint32_t se = coarse(column + 1, row + 1);
      const float x = shares[column].x;
      const float z = shares[row].y;
      if (nw == ne || nw == sw || is_falling(column / 2, row / 2)) {
        places[i] = x >= z ? MeshPlace{{nw, ne, se}, {1 - x, x - z, z}} : MeshPlace{{nw, sw, se}, {1 - z, z - x, x}};
      } else {
        places[i] = x + z <= 1 ? MeshPlace{{nw, ne, sw}, {1 - x - z, x, z}}
                               : MeshPlace{{se, ne, sw}, {x + z - 1, 1 - z, 1 - x}};
      }
    }
  }
  return places;
}

std::vector<Skirt> grid_skirts(const ChunkKey& key, std::size_t cells) {
  std::vector<Skirt> skirts;
  for (const Side side : all_sides) {
    if (!is_outer_side(key, side)) continue;
    std::vector<SkirtCorner>& corners = skirts.emplace_back(Skirt{side}).corners;
    const auto fine = [&](std::size_t along) { return SkirtCorner{border_vertex(cells, side, along, 0), false}; };
    const auto coarse = [&](std::size_t along) { return SkirtCorner{fine(along).vertex, true}; };
    for (std::size_t i = 0; i < cells; i += 2) {
      corners.insert(corners.end(), {fine(i), fine(i + 1), coarse(i), fine(i + 1), coarse(i + 2), coarse(i),
                                     fine(i + 1), fine(i + 2), coarse(i + 2)});
    }
  }
  return skirts;
}

}  // namespace knoll
