#include "mesh/grid_mesh.hpp"

#include <algorithm>
#include <map>

#include "support/worlds.hpp"

namespace knoll::test {
namespace {

TEST(GridMesh, EveryMixOfSeamsCoversTheChunkOnceAndFacesUp) {
  Chunk chunk = chunk_of(world_of(endless + "height = [{type = 'noise', scale = 9, amplitude = 30}]"), {});
  for (CoarseSides coarse = 0; coarse < 16; ++coarse) {
    const std::vector<std::uint32_t> indices = chunk.triangles(coarse);
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> edges;
    double area = 0;
    for (std::size_t i = 0; i < indices.size(); i += 3) {
      const auto corner = [&](std::size_t k) { return chunk.ground.positions[indices[i + k]]; };
      const double shadow = cross(corner(1) - corner(0), corner(2) - corner(0)).y / 2;
      ASSERT_GT(shadow, 0);
      area += shadow;
      for (std::size_t k = 0; k < 3; ++k) ASSERT_EQ((++edges[{indices[i + k], indices[i + (k + 1) % 3]}]), 1);
    }
    EXPECT_EQ(area, 64 * 64);
    const auto open = std::ranges::count_if(
        edges, [&](const auto& edge) { return !edges.contains({edge.first.second, edge.first.first}); });
    EXPECT_EQ(open, 256 - 32 * std::popcount(coarse));
  }
}

TEST(GridMesh, ACellIsCutAlongACrestAndNotAcrossIt) {
  EXPECT_FALSE(is_cut_falling(5, 5, {0, 9, 9, 1}));
  EXPECT_TRUE(is_cut_falling(5, 5, {9, 0, 1, 9}));
}

}  // namespace
}  // namespace knoll::test
