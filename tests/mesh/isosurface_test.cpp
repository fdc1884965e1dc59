#include "mesh/isosurface.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "support/volumes.hpp"

namespace knoll::test {
namespace {

constexpr int grid_side = cube_cells + 3;

/// The cube at `corner` whose cells are `stride` wide, of a function of whole coordinates.
template <class Density>
Chunk cube_of(const Density& density, const std::array<int, 3>& corner = {}, int stride = 1) {
  std::vector<float> samples(std::size_t{grid_side} * grid_side * grid_side);
  for (int i = 0; i < grid_side * grid_side * grid_side; ++i) {
    samples[i] = density(corner[0] + stride * (i % grid_side - 1), corner[1] + stride * (i / grid_side % grid_side - 1),
                         corner[2] + stride * (i / grid_side / grid_side - 1));
  }
  Scratch scratch;
  constexpr std::ptrdiff_t layer = std::ptrdiff_t{grid_side} * grid_side;
  Isosurface surface =
      isosurface({&samples[1 + grid_side + layer], {1, grid_side, layer}}, static_cast<float>(stride), scratch);
  Chunk chunk{};
  chunk.origin = {corner[0], corner[1], corner[2]};
  chunk.ground = std::move(surface.mesh);
  chunk.seams = std::move(surface.seams);
  return chunk;
}

float speckle(int x, int y, int z) { return static_cast<float>(Random{}.with(x).with(y).with(z).between(-1, 1)); }

TEST(Isosurface, EveryPatternOfCornersGivesAClosedManifoldThatFacesOut) {
  for (unsigned pattern = 1; pattern < 256; ++pattern) {
    const std::vector<DVec3> corners = corners_of({cube_of([&](int x, int y, int z) {
      const bool is_in_cell = x / 2 == 2 && y / 2 == 2 && z / 2 == 2;
      return is_in_cell && (pattern >> (x % 2 + y % 2 * 2 + z % 2 * 4) & 1U) != 0 ? 1.0F : -1.0F;
    })});
    EXPECT_EQ(manifold_faults(corners), "") << pattern;
    EXPECT_GT(enclosed(corners), 0) << pattern;
  }
}

TEST(Isosurface, RandomSamplesAndExactZerosStayManifoldAcrossCubes) {
  for (const bool has_zeros : {false, true}) {
    const auto density = [&](int x, int y, int z) {
      if (std::max({std::abs(x - 32), std::abs(y - 32), std::abs(z - 32)}) > 9) return -1.0F;
      return has_zeros ? std::floor(1.5F * speckle(x, y, z) + 0.5F) : speckle(x, y, z);
    };
    std::vector<DVec3> corners;
    for (int i = 0; i < 8; ++i) add_corners(cube_of(density, {i % 2 * 32, i / 2 % 2 * 32, i / 4 * 32}), 0, corners);
    EXPECT_GT(corners.size(), 40'000U);
    EXPECT_EQ(manifold_faults(corners), "");
  }
}

TEST(Isosurface, ABallHasItsVolumeAndItsNormals) {
  const DVec3 centre(16.3, 15.8, 16.1);
  const Chunk chunk =
      cube_of([&](int x, int y, int z) { return static_cast<float>(14 - length(DVec3(x, y, z) - centre)); });
  EXPECT_NEAR(enclosed(corners_of({chunk})) / (4 * pi / 3 * 14 * 14 * 14), 1, 0.004);
  for (std::size_t i = 0; i < chunk.ground.positions.size(); ++i) {
    const DVec3 radius = DVec3(chunk.ground.positions[i]) - centre;
    ASSERT_NEAR(length(radius), 14, 0.02);
    ASSERT_GT(dot(DVec3(chunk.ground.normals[i]), unit(radius)), 0.9999);
  }
}

TEST(Isosurface, SeamsCloseTheGapToCoarserCubesOnEverySide) {
  // A coarse cube is split in the middle of its 26 neighbours. Speckles on all its faces give every pattern.
  const auto density = [](int x, int y, int z) {
    const int reach = std::max({std::abs(x - 32), std::abs(y - 32), std::abs(z - 32)});
    return reach > 30 && reach < 34 ? speckle(x, y, z) : -1.0F;
  };
  std::vector<DVec3> corners;
  for (int i = 0; i < 27; ++i) {
    if (i != 13) add_corners(cube_of(density, {i % 3 * 64 - 64, i / 3 % 3 * 64 - 64, i / 9 * 64 - 64}, 2), 0, corners);
  }
  const auto bit = [](Side which) { return 1U << static_cast<unsigned>(which); };
  for (int i = 0; i < 8; ++i) {
    const CoarseSides coarse = bit(i % 2 == 0 ? Side::west : Side::east) |
                               bit(i / 2 % 2 == 0 ? Side::below : Side::above) |
                               bit(i / 4 == 0 ? Side::north : Side::south);
    add_corners(cube_of(density, {i % 2 * 32, i / 2 % 2 * 32, i / 4 * 32}), coarse, corners);
  }
  // Without a crack, every edge is run along as often one way as the other.
  std::vector<std::array<double, 6>> forth(corners.size());
  std::vector<std::array<double, 6>> back(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const DVec3& from = corners[i];
    const DVec3& to = corners[i % 3 == 2 ? i - 2 : i + 1];
    forth[i] = {from.x, from.y, from.z, to.x, to.y, to.z};
    back[i] = {to.x, to.y, to.z, from.x, from.y, from.z};
  }
  std::ranges::sort(forth);
  std::ranges::sort(back);
  EXPECT_TRUE(forth == back);
}

}  // namespace
}  // namespace knoll::test
