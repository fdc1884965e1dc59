#include <cfenv>
#include <map>

#include "support/system.hpp"
#include "support/worlds.hpp"
#include "world/heights/height_ground.hpp"
#include "world/settings/presets.hpp"

namespace knoll::test {
namespace {

constexpr std::size_t side = chunk_cells + 1;

const std::string steep = endless + R"(spacing = 0.3
height = [{type = "noise", fractal = "ridged", scale = 40, amplitude = 90}, {type = "gullies", scale = 9, depth = 1}, {type = "normalize", to = [0, 80]}]
materials = [{}, {slope = [50, 90], slope_noise = 9}])";

TEST(World, ChunksMadeOneByOneEqualTheSameAreaMadeAtOnce) {
  const World world = world_of(steep);
  Scratch scratch;
  const Patch whole =
      world.heights().patch(world.heights().domain().sheet({-2, 0, -1, 0}, chunk_cells), {0, 0, 193, 193}, scratch);
  for (int i = 8; i >= 0; --i) {
    const Chunk chunk = chunk_of(world, {i % 3 - 2, 0, i / 3 - 1, 0});
    for (std::size_t v = 0; v < side * side; ++v) {
      const std::size_t at =
          (static_cast<std::size_t>(i / 3) * 64 + v / side) * 193 + static_cast<std::size_t>(i % 3) * 64 + v % side;
      ASSERT_TRUE(same_bits(chunk.heights.values[v], whole.heights.values[at]));
      ASSERT_EQ(chunk.paint.weights[4 * v], whole.paint.weights[4 * at]);
    }
  }
}

TEST(World, HeightsNormalsAndWeightsAtABorderAreTheSameBitsFromBothSides) {
  const World world = world_of(steep);
  for (const ChunkKey key : {ChunkKey{-1, 0, -1, 0}, ChunkKey{3, 0, 0, 4}, ChunkKey{5'000'000'000, 0, -77, 0}}) {
    const Chunk chunk = chunk_of(world, key);
    const Chunk east = chunk_of(world, world.domain().neighbour(key, Side::east));
    const Chunk south = chunk_of(world, world.domain().neighbour(key, Side::south));
    for (std::size_t i = 0; i < side; ++i) {
      for (const auto& [other, own, theirs] :
           {std::tuple(&east, i * side + 64, i * side), std::tuple(&south, 64 * side + i, i)}) {
        ASSERT_TRUE(same_bits(chunk.heights.values[own], other->heights.values[theirs]));
        ASSERT_TRUE(same_bits(chunk.ground.normals[own], other->ground.normals[theirs]));
        ASSERT_EQ(chunk.paint.weights[4 * own], other->paint.weights[4 * theirs]);
      }
    }
  }
}

TEST(World, ARampHasTheNormalAndSlopeThatGeometryGives) {
  const World world =
      world_of(endless + "height = [{type = 'gradient', from = [-400, 0], to = [400, 0], amplitude = 600}]");
  Scratch scratch;
  const Patch patch = world.heights().patch(world.heights().domain().sheet({}, chunk_cells), {0, 0, 2, 2}, scratch);
  EXPECT_LT(length(patch.surface.normals[0] - Vec3(-0.6, 0.8, 0)), 1e-4);
  EXPECT_NEAR(patch.surface.traits.of(Trait::slope)[0], 36.87, 0.01);
}

TEST(World, NegativeCoordinatesPickTheChunkThatHoldsThem) {
  const World world = world_of("spacing = 0.25\n" + endless + "height = [{type = 'noise', amplitude = 9}]");
  for (const auto [x, expected] : std::vector<std::array<int, 2>>{{-17, -2}, {-16, -1}, {-1, -1}, {0, 0}}) {
    const ChunkKey key = world.domain().key_at(DVec3(x, 0, x), 0);
    EXPECT_EQ(key, (ChunkKey{expected, 0, expected, 0}));
    const Chunk chunk = chunk_of(world, key);
    EXPECT_EQ(chunk.origin.x + chunk.ground.positions.front().x, 16 * expected);
  }
  Scratch scratch;
  const std::vector<DVec3> mirrored = world.heights().drop(std::array{DVec3(-17, 0, 5), DVec3(17, 0, 5)}, scratch);
  EXPECT_NE(mirrored[0].y, mirrored[1].y);
}

TEST(World, WorldScaleResizesItAndChangesNothingElse) {
  const World large = world_of("sea_level = 8\n" + steep);
  const World small = world_of("sea_level = 8\nworld_scale = 0.25\n" + steep);
  const Chunk a = chunk_of(large, {3, 0, -2, 1});
  const Chunk b = chunk_of(small, {3, 0, -2, 1});
  EXPECT_EQ(a.origin * 0.25, b.origin);
  for (std::size_t i = 0; i < side * side; ++i) ASSERT_EQ(a.ground.positions[i] * 0.25F, b.ground.positions[i]);
  EXPECT_EQ(a.ground.normals, b.ground.normals);
  EXPECT_EQ(a.paint.weights, b.paint.weights);
  EXPECT_EQ(small.sea_level(), 2);
  EXPECT_EQ(small.look().haze_distance, large.look().haze_distance / 4);
  EXPECT_EQ(small.materials()[0].near_scale, 1);
}

TEST(World, TheHashDoesNotDependOnThreadsOrTheHostsRoundingMode) {
  const std::string recipe = contents(source_path("tests/recipes/everything.toml"));
  const std::uint64_t expected = hash_of(recipe);
  for (const int threads : {2, 7}) EXPECT_EQ(must(world_of(recipe).hash({.threads = threads})), expected);
  const Recipe parsed = must(Recipe::parse(recipe, ""));
  std::fesetround(FE_DOWNWARD);
  const Result<std::uint64_t> rounded =
      World::compile(parsed).and_then([](const World& world) { return world.hash(); });
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(must(rounded), expected);
}

TEST(World, HashesAreThoseRecorded) {
  const fs::path recipes = source_path("tests/recipes");
  EXPECT_EQ(Folder().run(program("knoll-hashes") + " '" + recipes.string() + "'/*.toml").out,
            contents(recipes / "hashes.txt"));
}

}  // namespace
}  // namespace knoll::test
