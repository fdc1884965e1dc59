// How a streamer follows a game's edits.

#include "world/edits/edits.hpp"

#include <algorithm>
#include <set>

#include "stream/game.hpp"
#include "world/edits/digging.hpp"
#include "world/edits/site_requests.hpp"
#include "world/persist/edit_log.hpp"
#include "world/query/queries.hpp"

namespace knoll::test {
namespace {

TEST(Streamer, AnEditSwapsInAtOnceAndRemakesOnlyWhatItTouches) {
  const World world = world_of(endless + hills + posts);
  for (const Helpers helpers : {Helpers::host_jobs, Helpers::own_threads, Helpers::nobody}) {
    Game game(world, {.detail_distance = 130}, helpers);
    game.settle({at(0, 0)});
    game.upload_seconds = 0.001;
    Scratch scratch;
    const SitesAdded first = must(with_sites(world, {"post", {{0, 0, 0}, {70, 70}}, 6}, scratch));
    const SitesAdded second = must(with_sites(first.world, {"post", {{0, 0, 100}, {20, 20}}, 1}, scratch));
    const std::size_t before = game.arrived.size();
    game->set_world(first.world);
    std::set<std::size_t> counts;
    for (int i = 0; i == 0 || !game->is_settled(); ++i) {
      if (i == 2) game->set_world(second.world);
      game.frame({at(0, 0)}, 1, 0);
      ASSERT_TRUE(game.is_whole({0, 0, 0}, 240));
      std::size_t count = 0;
      for (const auto& [key, event] : game.shown) count += event.chunk->objects.size();
      counts.insert(count);
    }
    EXPECT_EQ(counts, (std::set<std::size_t>{0, 6, 7}));
    EXPECT_LT(game.arrived.size() - before, before / 2);
    for (const auto& [key, event] : game.shown)
      ASSERT_TRUE(same_bits(event.chunk->ground.positions, chunk_of(second.world, key).ground.positions));
  }
}

/// Each shown chunk has the meshes, bounds, objects and cells that the world would give it now.
testing::AssertionResult shows(const Game& game, const World& world, std::optional<double> max_error = {}) {
  Scratch scratch;
  for (const auto& [key, event] : game.shown) {
    const Chunk& chunk = *event.chunk;
    Chunk fresh =
        world.generate(key, scratch, max_error ? std::optional(std::ldexp(*max_error, key.level)) : std::nullopt);
    if (max_error) fresh.drop_unused_vertices();
    const auto cells_of = [](const NamedGrid& grid) { return grid.cells.values; };
    if (!same_bits(chunk.ground.positions, fresh.ground.positions) || chunk.ground.indices != fresh.ground.indices ||
        chunk.bounds.radius != fresh.bounds.radius ||
        !std::ranges::equal(chunk.objects, fresh.objects, {}, &Object::id, &Object::id) ||
        !std::ranges::equal(chunk.grids, fresh.grids, {}, cells_of, cells_of))
      return testing::AssertionFailure() << "chunk " << key.x << ", " << key.z << " of level " << key.level;
  }
  return testing::AssertionSuccess();
}

TEST(Streamer, ACraterNearABorderRemakesTheChunkBeyondOnlyIfItsNormalsOrItsMorphsChange) {
  for (const bool has_morphs : {false, true}) {
    World world = world_of(endless + hills + "spacing = 1\nworld_scale = 2\nscatter = [{min_distance = 3}]\n");
    Game game(world, {.detail_distance = 100, .has_morphs = has_morphs});
    const std::vector viewers{at(128, 64, 300)};
    game.settle(viewers);
    Scratch scratch;
    // The border is at 128 m, and each crater is nearer to it than the one before.
    for (double x = 84; x < 128; x += 4) {
      const DVec3 place = ground_at(world, std::array{DVec3(x, 0, 64)}, scratch)[0].position;
      world = must(with_brush(world, {.position = place, .radius = 4}, scratch)).world;
      game.arrived.clear();
      game->set_world(world);
      game.settle(viewers);
      if (!has_morphs && x <= 116) {
        EXPECT_EQ(std::ranges::count(game.arrived, ChunkKey{1, 0, 0, 0}), 0) << x;
      }
      for (const auto& [key, event] : game.shown) {
        Chunk fresh = world.generate(key, scratch);
        if (has_morphs) world.add_morphs(fresh, scratch);
        const Chunk& own = *event.chunk;
        ASSERT_TRUE(same_bits(own.ground.normals, fresh.ground.normals) && same_bits(own.objects, fresh.objects) &&
                    same_bits(own.morph_normals, fresh.morph_normals) &&
                    same_bits(own.far_morph_normals, fresh.far_morph_normals))
            << x;
      }
    }
  }
}

const std::string woods = "scatter = [{min_distance = 12, scale = [3, 4]}]\n";

TEST(Streamer, AnEditDiscardsOnlyTheWorkThatItTouches) {
  const World world = world_of(endless + hills + posts);
  Scratch scratch;
  for (const double x : {50'000.0, 100.0}) {
    Game game(world, {});
    game.frame({at(0, 0)});
    for (const auto& job : std::exchange(game.jobs, {})) job();
    // The four roots have been made. The next frame has time for one, so the edit finds the others in the queue.
    game.upload_seconds = 1;
    const World edited = must(with_sites(world, {"post", {{x, 0, 100}, {20, 20}}, 1}, scratch)).world;
    game->set_world(edited);
    game.frame({at(0, 0)}, 0, 0);
    EXPECT_LE(game->stats().cancelled, x > 1000 ? 0U : 1U);
    game.upload_seconds = 0;
    game.frame({at(0, 0)}, 0);
    EXPECT_GE(game.arrived.size(), x > 1000 ? 4U : 3U);
    game.settle({at(0, 0)});
    EXPECT_TRUE(shows(game, edited));
  }
}

TEST(Streamer, RemovingAnObjectInEachFrameMakesAndUploadsNoMoreChunks) {
  const World forest = world_of(endless + hills + woods);
  std::array<std::size_t, 2> generated{};
  std::array<std::size_t, 2> uploads{};
  for (std::size_t removes = 0; removes < 2; ++removes) {
    World world = forest;
    Game game(world, {.detail_distance = 50, .on_made = [&](const World&, Chunk&, Scratch&) { ++generated[removes]; }});
    Viewer viewer = at(30, 0);
    viewer.velocity = {0, 0, -180};
    game.settle({viewer});
    Scratch scratch;
    for (int i = 0; i < 100; ++i) {
      viewer.position += viewer.velocity * frame_seconds;
      const ChunkKey below = world.domain().key_at(viewer.position, 0);
      const Object tree = game.shown.at(below).chunk->objects.back();
      const bool is_felled = removes == 1 && game.shown.at(below).chunk->objects.size() > 1;
      if (is_felled) game->set_world(world = must(without_object(world, {tree.id, tree.position}, scratch)));
      game.frame({viewer}, 1);
      ASSERT_EQ(game.levels_at(viewer.position), std::vector{0}) << i;
      ASSERT_EQ(std::ranges::count(game.shown.at(below).chunk->objects, tree.id, &Object::id), is_felled ? 0 : 1);
    }
    game.settle({viewer});
    uploads[removes] = game.uploads;
    EXPECT_TRUE(shows(game, world)) << "the coarse chunks behind have lost the objects too";
    EXPECT_GE(world.history().size(), 60 * removes);
  }
  EXPECT_EQ(generated[1], generated[0]);
  EXPECT_EQ(uploads[1], uploads[0]);
}

TEST(Streamer, HiddenCoarseChunksLoseAnObjectOneAFrameBeforeTheyAreShownAgain) {
  const World world = world_of(endless + hills + woods);
  Game game(world, {.detail_distance = 50});
  game.settle({at(30, 30)});
  const Object tree = game.shown.at({}).chunk->objects.at(0);
  const auto holders = [&] {
    return std::ranges::count_if(game.held, [&](const auto& pair) {
      return std::ranges::count(pair.second->objects, tree.id, &Object::id) > 0;
    });
  };
  ASSERT_EQ(holders(), 3);
  Scratch scratch;
  game->set_world(must(without_object(world, {tree.id, tree.position}, scratch)));
  for (int i = 0; i < 60; ++i) ASSERT_LE(game.frame({at(30, 30)}), 1);
  EXPECT_EQ(holders(), 0);
}

TEST(Streamer, ALongerLogOfClearingsAndRemovalsRemakesNoMeshAndAShorterOneBringsThemBack) {
  const World world = world_of("format = 2\nkind = 'tiles'\n" + hills);
  Scratch scratch;
  World edited = world;
  std::string half;
  for (int i = 0; i < 2; ++i) {
    half = edit_log_of(edited);
    for (int cell = i; cell < 1600; cell += 14) {
      if (Result<World> cleared = with_clearing(edited, {cell % 40 - 20, cell / 40 - 20})) edited = *cleared;
    }
    const std::vector<Object> objects = must(objects_in(edited, {{0, 0, 0}, {150, 150}}, {}, scratch));
    for (std::size_t k = 0; k < objects.size(); k += 40)
      edited = must(without_object(edited, {objects[k].id, objects[k].position}, scratch));
  }
  ASSERT_GT(edited.history().size(), 40U);
  const World begun = must(with_edit_log(world, half));
  Game game(begun, {.detail_distance = 30, .max_error = 0.2});
  game.settle({at(0, 0, 100)});
  const std::size_t uploads = game.uploads;
  // This copy of the first half was replayed apart, and shares no memory with the streamer's.
  game->set_world(edited);
  game.settle({at(0, 0, 100)});
  EXPECT_EQ(game.uploads, uploads);
  EXPECT_TRUE(shows(game, edited, 0.2));
  game->set_world(begun);
  game.settle({at(0, 0, 100)});
  EXPECT_TRUE(shows(game, begun, 0.2));
}

TEST(Streamer, NewGroundKeepsUpWhileEachFrameReshapesTheGround) {
  World world =
      world_of(endless + hills + "sites = [{name = 'post', count = 0, footprint = [1, 1], min_distance = 2}]");
  Game game(world, {.detail_distance = 50});
  Viewer viewer = at(30, 0);
  viewer.velocity = {0, 0, -180};
  game.settle({viewer});
  Scratch scratch;
  std::size_t most_shown = 0;
  for (int i = 0; i < 120; ++i) {
    viewer.position += viewer.velocity * frame_seconds;
    const DVec3 place = viewer.position + DVec3(i % 5 * 20 - 40, 0, -40);
    game->set_world(world = must(with_sites(world, {"post", {place, {16, 16}}, 1}, scratch)).world);
    game.frame({viewer}, 2);
    ASSERT_EQ(game.levels_at(viewer.position), std::vector{0}) << i;
    std::size_t count = 0;
    for (const auto& [key, event] : game.shown) count += event.chunk->objects.size();
    most_shown = std::max(most_shown, count);
  }
  EXPECT_GT(most_shown, 20U) << "the edits must not starve either";
  game.settle({viewer});
  EXPECT_TRUE(shows(game, world));
}

TEST(LongFlight, MemoryIsLevelOverTenThousandChunksAndEditsAreThereOnReturn) {
  World world = world_of(endless + "height = [{type = 'gradient'}]\nmaterials = [{name = 'sand'}]\n" + posts);
  Game game(world, {.detail_distance = 64, .cache_bytes = 2U << 20U});
  Scratch scratch;
  std::vector<Object> sites;
  std::array<std::size_t, 2> peaks{};
  for (double z = 0; game.arrived.size() < 10'000; z += 64) {
    if (game.arrived.size() >= 100 * sites.size()) {
      SitesAdded granted = must(with_sites(world, {"post", {{30, 0, z + 500}, {20, 20}}, 1}, scratch));
      sites.push_back(granted.sites.at(0));
      game->set_world(world = granted.world);
    }
    game.settle({at(0, z, 120)});
    std::size_t bytes = 0;
    for (const auto& [id, chunk] : game.held) bytes += chunk->bytes();
    ASSERT_EQ(bytes, game->stats().bytes);
    std::size_t& peak = peaks[game.arrived.size() < 1000 ? 0 : 1];
    peak = std::max(peak, bytes);
  }
  EXPECT_LE(peaks[1], peaks[0] + peaks[0] / 100);
  for (const Object& site : {sites.front(), sites[50]}) {
    game.settle({at(site.position.x, site.position.z, 120)});
    const Chunk& chunk = *game.shown.at(world.domain().key_at(site.position, 0)).chunk;
    EXPECT_EQ(std::ranges::count(chunk.objects, site.id, &Object::id), 1);
  }
}

}  // namespace
}  // namespace knoll::test
