#include "world/edits/digging.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "base/exact.hpp"
#include "stream/streamer.hpp"
#include "support/volumes.hpp"
#include "world/edits/edits.hpp"
#include "world/persist/edit_log.hpp"
#include "world/query/queries.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;
using Action = Brush::Action;

/// Its middle is the corner of eight chunks. The outer 5 m are dirt, and the rest is rock.
const std::string globe = volume + R"(size = [64, 64, 64]
density = [{type = "ellipsoid", size = [56, 56, 56]}]
materials = [{name = "rock"}, {name = "dirt", depth = [0, 5]}, {name = "snow", mask = 0}]
)";
const std::string wooded = globe + "scatter = [{name = \"trees\", model = \"pine\", min_distance = 4}]\n";

BrushResult brushed(const World& world, const Brush& brush) {
  Scratch scratch;
  return must(with_brush(world, brush, scratch));
}

RayHit hit_of(const World& world, const DVec3& origin, const DVec3& direction) {
  Scratch scratch;
  return must(cast_ray(world, origin, direction, 500, scratch)).value_or(RayHit{-1, {}});
}

std::set<std::uint64_t> ids_of(const World& world) {
  std::set<std::uint64_t> ids;
  for (const Chunk& chunk : all_cubes(world)) {
    for (const Object& object : chunk.objects) ids.insert(object.id);
  }
  return ids;
}

bool is_same(const Chunk& a, const Chunk& b) {
  return same_bits(a.ground.positions, b.ground.positions) && same_bits(a.ground.normals, b.ground.normals) &&
         a.ground.indices == b.ground.indices && a.paint.weights == b.paint.weights && same_bits(a.objects, b.objects);
}

TEST(Digging, EachShapeTakesItsVolume) {
  const World world = world_of(globe);
  const float root = std::sqrt(0.5F);
  const std::vector<std::pair<Brush, double>> cases{
      {ball({0.3, 0, 0}, 8), 4 * pi / 3 * 512},
      {{.shape = Brush::Shape::capsule, .position = {-6, -8, 0}, .end = {6, 8, 0}, .radius = 5},
       pi * 25 * 20 + 4 * pi / 3 * 125},
      {{.shape = Brush::Shape::box, .size = {25, 9, 15}, .rotation = {0, 0, root, root}}, 25 * 9 * 15}};
  const double whole = enclosed(corners_of(all_cubes(world)));
  for (const auto& [brush, expected] : cases) {
    const BrushResult dug = brushed(world, brush);
    EXPECT_NEAR(dug.removed[0] / expected, 1, 0.02);
    EXPECT_EQ(dug.removed[1], 0);
    EXPECT_NEAR((whole - enclosed(corners_of(all_cubes(dug.world)))) / expected, 1, 0.04);
  }
  EXPECT_NEAR(hit_of(brushed(world, cases[2].first).world, DVec3(0), {0, 1, 0}).distance, 12.5, 0.01);
}

TEST(Digging, ADrillReportsAndLaysBareWhatItPassesThrough) {
  const BrushResult dug =
      brushed(world_of(globe), {.shape = Brush::Shape::capsule, .position = {0, 40, 0}, .end = {0, 0, 0}, .radius = 4});
  EXPECT_NEAR(dug.removed[1] / (pi * 16 * 5), 1, 0.05);
  EXPECT_NEAR(dug.removed[0] / (pi * 16 * 22.8 + 2 * pi / 3 * 64), 1, 0.03);
  EXPECT_NEAR(hit_of(dug.world, {0, 50, 0}, {0, -1, 0}).distance, 54, 0.1);
  EXPECT_EQ(hit_of(dug.world, {0, 25.5, 0}, {1, 0, 0}).ground.material, 1U);
  EXPECT_EQ(hit_of(dug.world, {0, 15, 0}, {1, 0, 0}).ground.material, 0U);
}

TEST(Digging, FillAddsItsMaterialAndPaintChangesNoShape) {
  const World world = world_of(globe);
  const BrushResult filled = brushed(world, ball({24, 24, 24}, 5, Action::fill, 2));
  EXPECT_NEAR(filled.added / (4 * pi / 3 * 125), 1, 0.02);
  EXPECT_EQ(hit_of(filled.world, {24, 50, 24}, {0, -1, 0}).ground.weights[2], 1);
  EXPECT_NEAR(brushed(filled.world, ball({24, 24, 24}, 7)).removed[2] / filled.added, 1, 0.01);

  const World painted = brushed(world, ball({0, 28, 0}, 6, Action::paint, 2)).world;
  EXPECT_EQ(corners_of(all_cubes(painted)), corners_of(all_cubes(world)));
  std::set<int> shares;
  for (int step = 0; step < 100; ++step)
    shares.insert(static_cast<int>(5 * hit_of(painted, {0.1 * step, 50, 0.3}, {0, -1, 0}).ground.weights[2]));
  EXPECT_GE(shares.size(), 5U) << "it fades from all to nothing";
}

TEST(Digging, AThousandRandomBrushesLeaveAManifold) {
  World world = world_of(globe);
  Scratch scratch;
  for (int i = 0; i < 1000; ++i) {
    const auto any = [&](int which, double reach) {
      return std::floor(Random{}.with(i).with(which).between(-2 * reach, 2 * reach)) / 2;
    };
    const DVec3 place{any(0, 33), any(1, 33), any(2, 33)};
    const Brush brush{.action = i % 4 == 0 ? Action::fill : Action::dig,
                      .shape = static_cast<Brush::Shape>(i % 3),
                      .position = place,
                      .end = place + DVec3{any(3, 6), any(4, 6), any(5, 6)},
                      .radius = 3 + any(6, 2),
                      .size = DVec3{any(7, 4), any(8, 4), any(9, 4)} + 5.0,
                      .removes_loose = i % 2 == 0};
    world = must(with_brush(world, brush, scratch)).world;
  }
  EXPECT_EQ(manifold_faults(corners_of(all_cubes(world))), "");
  const World replayed = must(with_edit_log(world_of(globe), edit_log_of(world)));
  EXPECT_TRUE(std::ranges::equal(all_cubes(world), all_cubes(replayed), is_same));
  EXPECT_LT(edit_log_of(world).size(), 64'000U);
}

TEST(Digging, APieceThatIsCutOffIsReportedAndRemovedOnRequest) {
  const World world = world_of(volume + R"(size = [160, 64, 64]
    density = [{type = "ellipsoid", size = [56, 56, 56], position = [-45, 0, 0]},
               {type = "capsule", position = [-45, 0, 0], end = [60, 0, 0], radius = 4, smoothness = 0.01}])");
  EXPECT_TRUE(brushed(world, ball({0, 4, 0}, 3)).loose.empty());
  Brush cut{.shape = Brush::Shape::box, .position = {0, 0, 0}, .size = {5, 20, 20}};
  const BrushResult dug = brushed(world, cut);
  ASSERT_EQ(dug.loose.size(), 1U);
  EXPECT_NEAR(dug.loose[0].volume / (pi * 16 * 57.5 + 2 * pi / 3 * 64), 1, 0.12);
  EXPECT_LT(length(dug.loose[0].centre - DVec3(32.6, 0, 0)), 0.5);
  EXPECT_GT(hit_of(dug.world, {30, 20, 0}, {0, -1, 0}).distance, 0);
  cut.removes_loose = true;
  const World swept = brushed(world, cut).world;
  EXPECT_EQ(hit_of(swept, {30, 20, 0}, {0, -1, 0}).distance, -1);
  EXPECT_EQ(manifold_faults(corners_of(all_cubes(swept))), "");
}

TEST(Digging, ARingThatIsCutOnceStillHangsTogether) {
  const World ring = world_of(volume + R"(size = [128, 32, 128]
    density = [{type = "box", size = [110, 6, 110]}, {type = "box", size = [98, 30, 98], blend = "difference", smoothness = 0.01}])");
  const BrushResult once = brushed(ring, ball({52, 0, 20}, 7));
  EXPECT_TRUE(once.loose.empty());
  const BrushResult twice = brushed(once.world, ball({-52, 0, 20}, 7));
  ASSERT_EQ(twice.loose.size(), 1U);
  EXPECT_GT(twice.loose[0].centre.z, 30) << "the smaller part is the loose one";
}

TEST(Digging, OnlyUnderminedTreesGo) {
  const World world = world_of(wooded);
  const DVec3 place(0, 27, 0);
  const BrushResult dug = brushed(world, ball(place, 7));
  ASSERT_GE(dug.undermined.size(), 3U);
  std::set<std::uint64_t> expected = ids_of(world);
  for (const Object& tree : dug.undermined) {
    EXPECT_LT(length(tree.position - place), 8);
    EXPECT_EQ(expected.erase(tree.id), 1U);
  }
  EXPECT_EQ(ids_of(dug.world), expected);
  for (const Chunk& chunk : all_cubes(dug.world)) {
    for (const Object& tree : chunk.objects)
      ASSERT_NEAR(hit_of(dug.world, tree.position * 1.1, -tree.position).distance, 2.8, 0.15);
  }
  EXPECT_TRUE(brushed(world, ball({0, 17, 0}, 7)).undermined.empty());
}

TEST(Digging, AStrokeInTheRecipeIsTheSameAsAGamesDig) {
  const World dug =
      brushed(world_of(wooded), {.shape = Brush::Shape::capsule, .position = {0, 40, 0}, .end = {5, 0, 0}, .radius = 6})
          .world;
  const World written =
      world_of(wooded + "[[volume.strokes]]\nshape = \"capsule\"\nposition = [0, 40, 0]\nend = [5, 0, 0]\nradius = 6");
  EXPECT_TRUE(std::ranges::equal(all_cubes(dug), all_cubes(written), is_same));
}

TEST(Digging, ASaveKeepsADigAcrossEightChunksAMaterialAndARemovedTree) {
  Scratch scratch;
  World world = brushed(world_of(wooded), ball(DVec3(0), 6)).world;
  world = brushed(world, ball({6, 0, 0}, 4, Action::paint, 2)).world;
  const Object tree = chunk_of(world, {0, 0, 0, 0}).objects.at(0);
  world = must(without_object(world, {tree.id, tree.position}, scratch));
  EXPECT_FALSE(without_object(world, {tree.id, tree.position}, scratch));

  // Looks, comments and the lie of materials are no part of what a world is known by.
  const World loaded =
      must(with_edit_log(world_of("# Tidied.\n" + wooded + "[look]\nexposure = 1"), edit_log_of(world)));
  for (int corner = 0; corner < 8; ++corner)
    EXPECT_NEAR(hit_of(loaded, DVec3(0), DVec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5).distance, 6, 0.1);
  EXPECT_EQ(hit_of(loaded, DVec3(0), {1, 0, 0}).ground.material, 2U);
  EXPECT_FALSE(ids_of(loaded).contains(tree.id));
  EXPECT_EQ(ids_of(loaded).size(), ids_of(world_of(wooded)).size() - 1);
}

TEST(Digging, ObjectsAreRemovedFromHeightFieldsToo) {
  Scratch scratch;
  for (const std::string& kind : {endless, planet}) {
    const World world = world_of(kind + "height = [{type = \"noise\"}]\nscatter = [{}]");
    const ChunkKey key = world.domain().key_at(world.domain().home(), 0);
    const std::vector<Object> before = chunk_of(world, key).objects;
    const World cleared = must(
        with_edit_log(world, edit_log_of(must(without_object(world, {before.at(0).id, before[0].position}, scratch)))));
    EXPECT_TRUE(same_bits(chunk_of(cleared, key).objects, std::vector(before.begin() + 1, before.end())));
    EXPECT_TRUE(world.domain().is_touched(key, cleared.changes_from(world).at(0)));
  }
}

TEST(Digging, AStreamerRemakesOnlyTouchedChunksAndSwapsThemInOneFrame) {
  const World world =
      world_of(volume + "size = [128, 128, 128]\ndensity = [{type = \"ellipsoid\", size = [110, 110, 110]}]");
  Streamer streamer(world, {.workers = {.threads = 0}});
  std::map<ChunkKey, std::shared_ptr<const Chunk>> shown;
  std::set<ChunkKey> made;
  int frames_that_changed = 0;
  const auto settle = [&] {
    for (int frame = 0; frame < 1000 && (frame == 0 || !streamer.is_settled()); ++frame) {
      streamer.update(std::array{Viewer{.position = {0, 60, 0}}}, 0);
      bool has_changed = false;
      while (const std::optional<StreamEvent> event = streamer.next()) {
        if (event->kind == StreamEvent::Kind::ready) made.insert(event->chunk->key);
        if (event->kind == StreamEvent::Kind::hidden) shown.erase(event->chunk->key);
        if (event->kind == StreamEvent::Kind::shown) shown[event->chunk->key] = event->chunk;
        has_changed =
            has_changed || event->kind == StreamEvent::Kind::shown || event->kind == StreamEvent::Kind::hidden;
      }
      frames_that_changed += has_changed ? 1 : 0;
    }
  };
  settle();
  made.clear();
  frames_that_changed = 0;
  const World dug = brushed(world, ball({0, 53, 0}, 4)).world;
  streamer.set_world(dug);
  settle();
  EXPECT_EQ(frames_that_changed, 1);
  // Four chunks meet there on each of the two finer levels, and one holds everything.
  EXPECT_EQ(made.size(), 9U);
  for (const auto& [key, chunk] : shown) EXPECT_TRUE(is_same(*chunk, chunk_of(dug, key)));
}

TEST(Digging, BadBrushesAreRefusedWithTheCause) {
  const World world = world_of(volume + "size = [1024, 1024, 1024]\ndensity = [{type = \"ellipsoid\"}]");
  Scratch scratch;
  const std::vector<std::pair<Brush, std::string>> cases{
      {ball(DVec3(0), 0), "radius"},
      {ball(DVec3(std::nan("")), 1), "position"},
      {ball(DVec3(0), 400), "over the limit"},
      {ball(DVec3(0), 1, Action::fill, 9), "no material 9"},
      {{.shape = Brush::Shape::box, .size = {1, -1, 1}}, "size"},
      {{.shape = Brush::Shape::box, .size = {1, 1, 1}, .rotation = {}}, "rotation"}};
  for (const auto& [brush, words] : cases)
    EXPECT_THAT(all_text(with_brush(world, brush, scratch).error()), HasSubstr(words));
  EXPECT_EQ(brushed(world, ball(DVec3(400), 4)).world.history().size(), 0U) << "a dig in the open is no edit";
}

TEST(Digging, AVeryLongHistoryIsFreedWithoutRecursion) {
  History history;
  for (int i = 0; i < 500'000; ++i) history.add({Removal{}}, {});
  History longer = history;
  longer.add({Removal{}}, {{DVec3(0), 0}});
  EXPECT_EQ(longer.changes_from(history).size(), 1U);
}

}  // namespace
}  // namespace knoll::test
