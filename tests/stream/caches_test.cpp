// The caches behind streaming: what they hold in a long game, what threads share, and what a first query costs.

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <set>
#include <thread>

#include "base/memo.hpp"
#include "base/threads.hpp"
#include "support/volumes.hpp"
#include "support/worlds.hpp"
#include "world/edits/digging.hpp"
#include "world/query/cells.hpp"
#include "world/query/queries.hpp"
#include "world/volume/voxel_ground.hpp"

namespace knoll::test {
namespace {

TEST(Memo, HoldsExactlyItsCapacityOfTheLatestUsedResults) {
  const Memo<int, int> memo(10);
  std::vector<std::weak_ptr<const int>> results;
  for (int key = 0; key < 100; ++key) {
    results.push_back(memo.get(key, [&] { return key; }));
    ASSERT_EQ(*memo.get(0, [] { return -1; }), 0);
    ASSERT_EQ(std::ranges::count(results, false, &std::weak_ptr<const int>::expired), std::min(key + 1, 10));
  }
}

TEST(Memo, ThreadsNeverMakeAResultTwiceAndDoNotWaitForOtherKeys) {
  const Memo<int, int> memo;
  std::atomic<int> makers = 0;
  std::atomic<int> askers = 0;
  std::atomic<bool> may_finish = false;
  const auto make = [&] {
    ++makers;
    while (!may_finish) std::this_thread::yield();
    return 7;
  };
  {
    Threads threads;
    for (int i = 0; i < 4; ++i) {
      threads.start([&] {
        ++askers;
        EXPECT_EQ(*memo.get(1, make), 7);
      });
    }
    while (askers < 4 || makers == 0) std::this_thread::yield();
    EXPECT_EQ(*memo.get(2, [] { return 8; }), 8);
    EXPECT_EQ(memo.find(1), nullptr);
    memo.prepare(1, make);
    may_finish = true;
  }
  EXPECT_EQ(makers, 1);
}

TEST(Memo, AResultThatFailedCanBeMadeAgain) {
  const Memo<int, int> memo;
  EXPECT_THROW(memo.get(1, []() -> int { throw std::bad_alloc(); }), std::bad_alloc);
  EXPECT_EQ(*memo.get(1, [] { return 7; }), 7);
}

TEST(Scratch, HoldsOneBlockForABufferThatKeepsGrowing) {
  Scratch scratch;
  for (std::size_t bytes = 100'000; bytes <= 300'000; bytes += 1000) scratch.take<std::uint8_t>(bytes);
  EXPECT_EQ(scratch.idle_bytes(), 300'000U);
}

TEST(Scratch, KeepsTheLargeTemporariesOfAChunkForTheNext) {
  const World world = world_of(endless + "height = [{type = 'noise'}]");
  Scratch scratch;
  EXPECT_EQ(world.generate({}, scratch).ground.positions.size(), 65U * 65U);
  EXPECT_GE(scratch.spare_vector<DVec3>().capacity(), 65U * 65U);
}

TEST(TileCache, AChunkAsksForItsTilesOnlyAFewTimesOverBordersAndOverTheEdgeOfAMap) {
  const World world = world_of("format = 2\nkind = 'tiles'\nsize = [160, 160]\ntiles.tile_size = 20");
  for (const ChunkKey& key : {ChunkKey{1, 0, 1, 0}, ChunkKey{2, 0, 2, 0}}) {
    const std::uint64_t before = cell_map_of(world)->tile_reads();
    EXPECT_FALSE(chunk_of(world, key).objects.empty());
    EXPECT_LT(cell_map_of(world)->tile_reads() - before, 65U);
  }
}

TEST(TileCache, HoldsAsManyTilesAfterEachJumpOnceItIsFull) {
  const World world = world_of("format = 2\nkind = 'tiles'\ntiles.tile_size = 16");
  std::vector<std::weak_ptr<const cells::Layers>> tiles;
  std::set<std::ptrdiff_t> counts;
  for (std::int64_t jump = 0; jump < 16; ++jump) {
    cells::Box::square({1000 * jump, 0}, 14).for_each([&](cells::Coord tile) {
      tiles.push_back(cell_map_of(world)->finished(tile));
    });
    if (jump >= 10) counts.insert(std::ranges::count(tiles, false, &std::weak_ptr<const cells::Layers>::expired));
  }
  EXPECT_EQ(counts.size(), 1U);
}

const std::string rocky_ball = volume +
                               "size = [200, 200, 200]\ndensity = [{type = 'ellipsoid', size = [170, 160, 150]}, "
                               "{type = 'noise', scale = 30, octaves = 1, amplitude = 6}]\n"
                               "scatter = [{min_distance = 5, density = 0.7}, {min_distance = 2}]\n";

TEST(VoxelCache, TheFirstRayAndDigSampleLessThanOneChunk) {
  const World world = world_of(rocky_ball);
  Scratch scratch;
  const Voxels& voxels = world.voxels().natural();
  ASSERT_EQ(voxels.fill_of({{3, 5, 3}, {3, 5, 3}}, scratch), Voxels::Fill::mixed);
  const std::uint64_t start = voxels.samples_taken();
  const DVec3 place = must(cast_ray(world, {10, 99, 10}, {0, -1, 0}, 99, scratch)).value().ground.position;
  EXPECT_FALSE(must(with_brush(world, ball(place, 4), scratch)).undermined.empty());
  EXPECT_LT(voxels.samples_taken() - start, grid_of({}).size());
}

TEST(VoxelCache, ADigThatCutsOffACrumbSearchesNoWholeChunk) {
  // A spike stands on a floor, and the dig cuts through it just under its tip.
  const World world = world_of(volume +
                               "density = [{type = 'box', size = [200, 20, 200], position = [0, -10, 0]}, "
                               "{type = 'box', size = [1.5, 17, 1.5], position = [10, 0, 10]}]");
  Scratch scratch;
  // The survey is done once for a wide area, and is not what is counted.
  VoxelBox{{3, 3, 3}, {4, 4, 4}}.for_each([&](const Voxel& cube) {
    EXPECT_EQ(world.voxels().natural().fill_of({cube, cube}, scratch), Voxels::Fill::mixed);
  });
  const std::uint64_t start = world.voxels().natural().samples_taken();
  const Brush cut{.shape = Brush::Shape::box, .position = {10, 6.5, 10}, .size = {6, 1.5, 6}, .removes_loose = true};
  const BrushResult dug = must(with_brush(world, cut, scratch));
  EXPECT_LT(world.voxels().natural().samples_taken() - start, grid_of({}).size());
  ASSERT_EQ(dug.loose.size(), 1U);
  EXPECT_EQ(dug.loose[0].centre, DVec3(10, 8, 10));
  EXPECT_LT(must(cast_ray(dug.world, {10, 20, 10}, {0, -1, 0}, 30, scratch)).value().ground.position.y, 6);
}

TEST(VoxelCache, SmallQueriesGiveWhatWholeChunksDoInTheSameOrder) {
  const World whole = world_of(rocky_ball);
  const World piecemeal = world_of(rocky_ball);
  Scratch scratch;
  std::size_t count = 0;
  for (int i = 0; i < 20; ++i) {
    const Voxel low{70 + 3 * i, 158 + i % 5 * 3, 120 - 2 * i};
    const VoxelBox box{low, {low[0] + 4 + i % 7, low[1] + 14, low[2] + 9}};
    box.cubes(cube_shift).for_each([&](const Voxel& cube) { chunk_of(whole, key_of(cube)); });
    const Buffer<> wanted = whole.voxels().natural().read(box, scratch);
    ASSERT_TRUE(std::ranges::equal(piecemeal.voxels().natural().read(box, scratch), wanted));
    for (std::size_t rule = 0; rule < 2; ++rule) {
      const std::vector<Object> objects = whole.objects(rule, cell_box_of(box), scratch);
      ASSERT_TRUE(std::ranges::equal(
          piecemeal.objects(rule, cell_box_of(box), scratch), objects,
          [](const Object& one, const Object& other) { return one.id == other.id && one.position == other.position; }));
      count += objects.size();
    }
  }
  EXPECT_GT(count, 100U);
}

TEST(VoxelCache, FourThreadsSampleNoMoreThanOne) {
  std::array<std::uint64_t, 2> samples{};
  for (std::size_t i = 0; i < 2; ++i) {
    const World world = world_of(rocky_ball);
    must(Jobs{.threads = i == 0 ? 1 : 4}.for_each("", 4, [&](std::size_t chunk, Scratch& scratch) {
      const auto index = static_cast<std::int64_t>(chunk);
      EXPECT_FALSE(world.generate({2 + index % 2, 5, 2 + index / 2, 0}, scratch).objects.empty());
    }));
    samples[i] = world.voxels().natural().samples_taken();
  }
  EXPECT_EQ(samples[1], samples[0]);
}

}  // namespace
}  // namespace knoll::test
