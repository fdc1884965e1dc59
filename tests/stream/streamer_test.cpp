#include "stream/streamer.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <thread>

#include "support/meshes.hpp"
#include "support/worlds.hpp"
#include "world/edits/edits.hpp"
#include "world/edits/site_requests.hpp"
#include "world/persist/edit_log.hpp"
#include "world/query/queries.hpp"

namespace knoll::test {
namespace {

const std::string hills = "height = [{type = 'noise', scale = 300, octaves = 2, amplitude = 9}]\n";
const std::string posts = "sites = [{name = 'post', count = 0}]\n";
constexpr double frame_seconds = 1.0 / 60;

enum class Helpers : std::uint8_t { host_jobs, own_threads, nobody };

/// A host that holds the streamer to the rules of its events. Its clock moves only when it uploads or plans.
class Game {
 public:
  Game(const World& world, StreamOptions options, Helpers helpers = Helpers::host_jobs)
      : world_(world), streamer_(world, completed(std::move(options), helpers)) {}

  /// Runs some jobs, and then one frame. Returns how many chunks became ready.
  int frame(const std::vector<Viewer>& viewers, std::size_t jobs_to_run = 1000, double budget = 1) {
    for (; jobs_to_run > 0 && !jobs.empty(); --jobs_to_run) {
      jobs.front()();
      jobs.pop_front();
    }
    int arrivals = 0;
    streamer_.update(viewers, budget);
    while (const std::optional<StreamEvent> event = streamer_.next()) {
      take(*event);
      arrivals += event->kind == StreamEvent::Kind::ready ? 1 : 0;
    }
    return arrivals;
  }

  void settle(const std::vector<Viewer>& viewers) {
    for (frame(viewers); !streamer_.is_settled(); frame(viewers)) std::this_thread::yield();
  }

  /// The levels of the shown chunks over a point.
  [[nodiscard]] std::vector<int> levels_at(const DVec3& point) const {
    std::vector<int> levels;
    for (int level = 0; level <= world_.domain().root_level(1e5); ++level) {
      if (shown.contains(world_.domain().key_at(point, level))) levels.push_back(level);
    }
    return levels;
  }

  /// Ground within the distance is shown once, and each seam suits the neighbour that is shown.
  [[nodiscard]] testing::AssertionResult is_whole(const DVec3& around, double distance) const {
    for (int i = 0; i < 400; ++i) {
      const DVec3 offset = DVec3(i % 20 - 9.5, 0, std::floor(i / 20.0) - 9.5) * (distance / 9.5);
      if (length(offset) <= distance && levels_at(around + offset).size() != 1)
        return testing::AssertionFailure() << "a hole or an overlap at " << offset.x << ", " << offset.z;
    }
    return has_right_seams();
  }

  [[nodiscard]] testing::AssertionResult has_right_seams() const {
    const Domain& domain = world_.domain();
    for (const auto& [key, event] : shown) {
      for (const Side side : domain.sides()) {
        const ChunkKey next = domain.neighbour(key, side);
        const bool is_coarse = (event.coarse_sides >> static_cast<unsigned>(side) & 1U) != 0;
        if (shown.contains(is_coarse ? next : domain.parent(next)) ||
            shown.contains(domain.parent(domain.parent(next))))
          return testing::AssertionFailure() << "a wrong seam at level " << key.level;
      }
    }
    return testing::AssertionSuccess();
  }

  Streamer* operator->() { return &streamer_; }

  std::map<std::uint64_t, std::shared_ptr<const Chunk>> held;
  std::map<ChunkKey, StreamEvent> shown;
  std::vector<ChunkKey> arrived;
  std::deque<std::function<void()>> jobs;
  std::size_t events = 0;
  double now = 0;
  double upload_seconds = 0;
  double step_seconds = 0;  ///< What each step of planning adds to the clock.
  std::size_t uploads = 0;  ///< Chunks that came with meshes of their own.

  [[nodiscard]] double time() const {
    return step_seconds > 0 ? now + step_seconds * static_cast<double>(streamer_.stats().plan_steps) : now;
  }

 private:
  StreamOptions completed(StreamOptions options, Helpers helpers) {
    options.clock = [this] { return time(); };
    options.workers.threads = helpers == Helpers::own_threads ? 3 : 0;
    if (helpers == Helpers::host_jobs)
      options.workers.submit = [this](std::function<void()> job) { jobs.push_back(std::move(job)); };
    return options;
  }

  void take(const StreamEvent& event) {
    ++events;
    const ChunkKey& key = event.chunk->key;
    const bool is_shown = shown.contains(key) && shown.at(key).id == event.id;
    ASSERT_EQ(held.contains(event.id), event.kind != StreamEvent::Kind::ready);
    switch (event.kind) {
      case StreamEvent::Kind::ready:
        ASSERT_GT(event.id, std::exchange(last_id_, event.id));
        held[event.id] = event.chunk;
        if (event.replaces != 0) {
          ASSERT_FALSE(shown.contains(key));
          ASSERT_TRUE(same_bits(held.at(event.replaces)->ground.positions, event.chunk->ground.positions));
          ASSERT_EQ(held.at(event.replaces)->ground.indices, event.chunk->ground.indices);
          break;
        }
        ++uploads;
        arrived.push_back(key);
        now += upload_seconds;
        break;
      case StreamEvent::Kind::shown:
        ASSERT_EQ(shown.contains(key), is_shown);
        shown.insert_or_assign(key, event);
        break;
      case StreamEvent::Kind::hidden:
        ASSERT_TRUE(is_shown);
        shown.erase(key);
        break;
      case StreamEvent::Kind::dropped:
        ASSERT_FALSE(is_shown);
        held.erase(event.id);
        break;
    }
  }

  World world_;
  std::uint64_t last_id_ = 0;
  Streamer streamer_;
};

Viewer at(double x, double z, double radius = 250) { return {.position = {x, 10, z}, .radius = radius}; }

TEST(Streamer, ShowsTheSameChunksOnOwnThreadsOnTheHostsAndOnNone) {
  const World world =
      world_of(endless + hills + "lanes.width = 6\nsites = [{count = 3}]\nscatter = [{min_distance = 30}]");
  std::set<std::map<ChunkKey, CoarseSides>> pictures;
  for (const Helpers helpers : {Helpers::host_jobs, Helpers::own_threads, Helpers::nobody}) {
    Game game(world, {.detail_distance = 40}, helpers);
    game.settle({at(-30, 70)});
    EXPECT_TRUE(game.is_whole({-30, 0, 70}, 240));
    for (const DVec3& offset : {DVec3(0), DVec3(35, 0, 0), DVec3(-25, 0, -25)})
      EXPECT_EQ(game.levels_at(DVec3(-30, 0, 70) + offset), std::vector{0});
    EXPECT_GT(game.levels_at({-30, 0, 300})[0], 0);
    std::map<ChunkKey, CoarseSides> picture;
    for (const auto& [key, event] : game.shown) picture[key] = event.coarse_sides;
    pictures.insert(picture);
    const auto& [key, event] = *game.shown.begin();
    EXPECT_TRUE(same_bits(event.chunk->ground.positions, chunk_of(world, key).ground.positions));
  }
  EXPECT_EQ(pictures.size(), 1U);
}

TEST(Streamer, LeavesNoHoleWhileAViewerOutrunsTheWork) {
  Game game(world_of(endless + hills), {.detail_distance = 60, .cache_bytes = 0});
  Viewer viewer = at(0, 0, 500);
  viewer.velocity = {300, 0, 0};
  game.settle({viewer});
  int coarse_frames = 0;
  for (int i = 0; i < 300; ++i) {
    viewer.velocity = i < 200 ? DVec3(300, 0, 0) : DVec3(-100, 0, 250);
    viewer.position += viewer.velocity * frame_seconds;
    game.frame({viewer}, i % 4 == 0 ? 1 : 0);
    ASSERT_TRUE(game.is_whole(viewer.position, 400)) << i;
    coarse_frames += game.levels_at(viewer.position)[0] > 0 ? 1 : 0;
  }
  EXPECT_GT(coarse_frames, 20) << "the work was meant to fall behind";
}

TEST(Streamer, APlanetAndAVolumeAreClosedAtEveryStageOfLoading) {
  const std::string round = planet + "radius = 300\nspacing = 2\n" + hills;
  for (const std::string& recipe :
       {round, std::string("format = 1\nkind = 'volume'\nspacing = 5\nsize = [640, 640, 640]\n"
                           "density = [{type = 'ellipsoid', size = [600, 590, 610]}]")}) {
    Game game(world_of(recipe), {.detail_distance = 30});
    const std::vector<Viewer> viewers{{.position = unit(DVec3(1, 1, 0.9)) * 305.0, .radius = 5000}};
    std::set<std::size_t> counts;
    do {
      game.frame(viewers, 7);
      if (game.arrived.size() < 6 || !counts.insert(game.shown.size()).second) continue;
      std::vector<DVec3> corners;
      for (const auto& [key, event] : game.shown) {
        const std::vector<std::uint32_t> indices = event.chunk->triangles(event.coarse_sides);
        const auto corner = [&](std::size_t i) {
          return event.chunk->origin + DVec3(event.chunk->ground.positions[indices[i]]);
        };
        for (std::size_t i = 0; i < indices.size(); i += 3) {
          // Where two voxel levels agree exactly, the joint between them has no width, and covers nothing.
          if (corner(i) == corner(i + 1) || corner(i + 1) == corner(i + 2) || corner(i + 2) == corner(i)) continue;
          corners.insert(corners.end(), {corner(i), corner(i + 1), corner(i + 2)});
        }
      }
      EXPECT_GT(corners.size(), 1000U);
      // Where voxel levels meet there are slivers, which a wider weld would collapse.
      EXPECT_EQ(unmatched_edges(corners, recipe.starts_with(planet) ? 0.002 : 1e-7), 0U) << recipe;
    } while (!game->is_settled());
    EXPECT_GE(counts.size(), 2U);
    EXPECT_EQ(game.levels_at(viewers[0].position), std::vector{0});
  }
}

TEST(Streamer, ARegionIsShownToItsEdgesAndNoFurther) {
  Game game(world_of("format = 1\nkind = 'region'\nsize = [300, 130]\n" + hills), {.detail_distance = 40});
  game.settle({at(-20, 20, 1000)});
  double area = 0;
  for (const auto& [key, event] : game.shown) {
    const std::vector<std::uint32_t> indices = event.chunk->triangles(event.coarse_sides);
    const auto corner = [&](std::size_t i) { return DVec3(event.chunk->ground.positions[indices[i]]); };
    for (std::size_t i = 0; i < indices.size(); i += 3)
      area += cross(corner(i + 1) - corner(i), corner(i + 2) - corner(i)).y / 2;
  }
  EXPECT_NEAR(area, 300 * 130, 0.01);
  game.settle({at(-2000, 20, 1000)});
  EXPECT_TRUE(game.shown.empty());
}

TEST(Streamer, ATopDownStripNeedsAHandfulOfChunks) {
  Game game(world_of(endless + hills), {.detail_distance = 128});
  const Viewer viewer{{20, 80, 0}, {0, 0, -20}, 128, Frustum{{0, -1, 0}, {0, 0, -1}, {0, 0}, {25, 50}}};
  game.settle({viewer});
  // The window is from -5 to 45 and from -50 to 50, so it lies over four chunks of 64 m.
  EXPECT_EQ(game.shown.size(), 4U);
  for (const double x : {-5, 45}) {
    for (const double z : {-50, 50}) EXPECT_EQ(game.levels_at({x, 0, z}), std::vector{0});
  }
  EXPECT_LE(game.held.size(), 30U);
}

TEST(Streamer, NearChunksAndThoseAheadComeFirst) {
  Game game(world_of(endless + hills), {});
  Viewer viewer = at(1, 1, 400);
  viewer.velocity = {0, 0, -100};
  for (game.frame({viewer}); !game->is_settled();) game.frame({viewer}, 1);
  const auto turn_of = [&](std::int64_t z) { return std::ranges::find(game.arrived, ChunkKey{0, 0, z, 0}); };
  EXPECT_LT(turn_of(-1), turn_of(-3));
  EXPECT_LT(turn_of(-2), turn_of(1)) << "they are equally far, one ahead and one behind";
  EXPECT_NE(turn_of(-4), game.arrived.end()) << "it is 190 m ahead";
  EXPECT_EQ(turn_of(3), game.arrived.end()) << "it is 190 m behind";
}

TEST(Streamer, ServesSeveralViewersAndNone) {
  Game game(world_of(endless + hills), {.detail_distance = 20, .cache_bytes = 0});
  game.settle({at(0, 0, 100), at(9e9, -500, 200)});
  EXPECT_TRUE(game.is_whole({0, 0, 0}, 95) && game.is_whole({9e9, 0, -500}, 195));
  EXPECT_EQ(game.levels_at({9e9, 0, -500}), std::vector{0});
  game.settle({});
  EXPECT_TRUE(game.held.empty());
  EXPECT_EQ(game->stats().bytes, 0U);
}

TEST(Streamer, AWiderViewKeepsTheGroundThatWasShown) {
  Game game(world_of(endless + hills), {.detail_distance = 20, .cache_bytes = 0});
  game.settle({at(10, 10, 100)});
  do {
    game.frame({at(10, 10, 900)}, 1);
    ASSERT_TRUE(game.is_whole({10, 0, 10}, 95));
  } while (!game->is_settled());
  EXPECT_TRUE(game.is_whole({10, 0, 10}, 880));
}

TEST(Streamer, HiddenChunksReturnFromACacheThatKeepsToItsCap) {
  const World world = world_of(endless + hills);
  for (const std::size_t cap : {std::size_t{64} << 20U, std::size_t{1} << 20U}) {
    Game game(world, {.detail_distance = 30, .cache_bytes = cap});
    game.settle({at(0, 0, 120)});
    game.settle({at(5000, 0, 120)});
    EXPECT_TRUE(game.levels_at({0, 0, 0}).empty());
    EXPECT_LE(game->stats().cache_bytes, cap);
    const std::size_t made = game.arrived.size();
    game.frame({at(0, 0, 120)}, 0);
    EXPECT_EQ(game.levels_at({0, 0, 0}) == std::vector{0}, cap > 1U << 20U);
    game.settle({at(0, 0, 120)});
    EXPECT_EQ(game.arrived.size() == made, cap > 1U << 20U);
  }
}

TEST(Streamer, AStillViewerCausesNoWork) {
  Game game(world_of(endless + hills), {.detail_distance = 30});
  game.settle({at(0, 0)});
  game.frame({at(0, 0)});
  const auto work = [&] { return std::tuple(game->stats().plans, game->stats().made, game.events, game.jobs.size()); };
  const auto before = work();
  for (int i = 0; i < 100; ++i) game.frame({at(0, 0)}, 0);
  EXPECT_EQ(work(), before);
}

TEST(Streamer, UploadsKeepToTheBudgetAndAJumpCancelsStaleWork) {
  Game game(world_of(endless + hills), {});
  game.upload_seconds = 0.0003;
  Viewer viewer = at(0, 0, 500);
  viewer.velocity = {0, 0, -60};
  int most = 0;
  const auto fly = [&](int frames, std::size_t jobs) {
    for (int i = 0; i < frames; ++i) {
      viewer.position += viewer.velocity * frame_seconds;
      const double start = game.now;
      most = std::max(most, game.frame({viewer}, jobs, 0.001));
      ASSERT_LE(game.now - start, 0.001);
    }
  };
  fly(150, 1000);
  EXPECT_EQ(most, 3);
  EXPECT_EQ(game.levels_at(viewer.position), std::vector{0});

  viewer.position.x += 10'000;
  fly(12, 1);
  const std::size_t stale = game->stats().pending;
  ASSERT_GT(stale, 4U);
  viewer.position.x += 10'000;
  const std::uint64_t cancelled = game->stats().cancelled;
  fly(1, 0);
  EXPECT_GE(game->stats().cancelled - cancelled, stale);
  game.arrived.clear();
  fly(100, 1000);
  for (const ChunkKey& key : game.arrived) EXPECT_GT(key.x * 64 << key.level, 18'000);
  EXPECT_TRUE(game.is_whole(viewer.position, 480));
  game.frame({at(-9000, 0)});
  EXPECT_EQ(game.frame({at(-9000, 0)}, 1000, 0), 1) << "no budget still makes progress";
}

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
    const Chunk fresh =
        world.generate(key, scratch, max_error ? std::optional(std::ldexp(*max_error, key.level)) : std::nullopt);
    const auto cells_of = [](const NamedGrid& grid) { return grid.cells.values; };
    if (!same_bits(chunk.ground.positions, fresh.ground.positions) || chunk.ground.indices != fresh.ground.indices ||
        chunk.bounds.radius != fresh.bounds.radius ||
        !std::ranges::equal(chunk.objects, fresh.objects, {}, &Object::id, &Object::id) ||
        !std::ranges::equal(chunk.grids, fresh.grids, {}, cells_of, cells_of))
      return testing::AssertionFailure() << "chunk " << key.x << ", " << key.z << " of level " << key.level;
  }
  return testing::AssertionSuccess();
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

/// Keeps two corners of a chunk, which is all that planning needs of flat ground.
void keep_corners(const World& /*world*/, Chunk& chunk, Scratch& /*scratch*/) {
  Chunk small;
  small.key = chunk.key;
  small.origin = chunk.origin;
  small.ground.positions = {chunk.ground.positions.front(), chunk.ground.positions.back()};
  chunk = std::move(small);
}

const std::string plain = "height = [{type = 'gradient', amplitude = 0}]\nmaterials = [{name = 'sand'}]\n";

TEST(Streamer, SixtyFourWalkingViewersKeepToTheBudgetAndSettle) {
  Game game(world_of(endless + plain), {.detail_distance = 50, .on_made = keep_corners});
  game.upload_seconds = 20e-6;
  game.step_seconds = 15e-9;
  std::vector<Viewer> viewers;
  for (int i = 0; i < 64; ++i) {
    viewers.push_back(at(i % 8 * 1010.0, std::floor(i / 8.0) * 990, 500));
    viewers.back().velocity = {i % 3 - 1, 0, 1};
  }
  int settled_frames = 0;
  for (int frame = 0; frame < 1000 && settled_frames < 20; ++frame) {
    for (Viewer& viewer : viewers) viewer.position += viewer.velocity * frame_seconds;
    const double start = game.time();
    game.frame(viewers, 1000, 0.001);
    ASSERT_LE(game.time() - start, 0.001) << frame;
    settled_frames += game->is_settled() ? 1 : 0;
  }
  EXPECT_EQ(settled_frames, 20);
  EXPECT_LT(game->stats().plan_steps, 20 * viewers.size() * game.held.size())
      << "a plan must not start afresh in each frame";
  EXPECT_GT(game.held.size(), 2500U);
  for (const Viewer& viewer : viewers) EXPECT_EQ(game.levels_at(viewer.position), std::vector{0});

  // Without any budget a sweep takes several frames, and a jump is not settled until one has seen it.
  viewers[0].position.x -= 300;
  do {
    game.frame(viewers, 1000, 0);
    ASSERT_TRUE(game.is_whole(viewers[63].position, 480));
  } while (!game->is_settled());
  EXPECT_EQ(game.levels_at(viewers[0].position), std::vector{0});
}

TEST(Streamer, ChunksMeetWhileViewersComeGoAndJumpAtRandom) {
  World world = world_of(endless + plain + posts);
  Game game(world, {.detail_distance = 70, .cache_bytes = 40'000, .on_made = keep_corners});
  std::vector<Viewer> viewers{at(0, 0)};
  Scratch scratch;
  for (int frame = 0; frame < 300; ++frame) {
    const Random random = Random{}.with(frame);
    const auto any = [&](int which, double reach) { return random.with(which).between(-reach, reach); };
    for (Viewer& viewer : viewers) viewer.position += DVec3(any(0, 12), 0, any(1, 12));
    if (frame % 20 == 0) viewers.push_back(at(any(2, 500), any(3, 500), 300 + any(4, 250)));
    if (viewers.size() > 3) viewers.erase(viewers.begin());
    if (frame % 7 == 0)
      game->set_world(world = must(with_sites(world, {"post", {viewers[0].position, {90, 90}}, 1}, scratch)).world);
    game.frame(viewers, random.bits % 8);
    ASSERT_TRUE(game.has_right_seams()) << frame;
    ASSERT_EQ(game->stats().shown, game.shown.size());
    ASSERT_EQ(game->stats().ready, game.held.size());
  }
  game.settle(viewers);
  for (const Viewer& viewer : viewers) {
    EXPECT_TRUE(game.is_whole(viewer.position, viewer.radius - 15));
    EXPECT_EQ(game.levels_at(viewer.position), std::vector{0});
  }
  game.settle({});
  EXPECT_EQ(game->stats().bytes, game->stats().cache_bytes);
  EXPECT_LE(game->stats().bytes, 40'000U);
}

TEST(Streamer, OwnThreadsSurviveJumpsAndAnEarlyEnd) {
  const World world = world_of(endless + hills + "sites = [{count = 4}]");
  for (int round = 0; round < 4; ++round) {
    Game game(world, {.detail_distance = 20, .cache_bytes = 1U << 20U, .max_error = 0.1}, Helpers::own_threads);
    for (int jump = 0; jump < 12; ++jump) {
      while (game.frame({at(700.0 * (jump % 3), 900.0 * jump, 100)}) == 0) std::this_thread::yield();
    }
    EXPECT_GT(game->stats().cancelled, 0U);
  }
}

TEST(Streamer, TheHostMayRunItsJobsAfterTheEnd) {
  std::deque<std::function<void()>> jobs;
  {
    Game game(world_of(endless + hills), {});
    game.frame({at(0, 0)});
    jobs = game.jobs;
  }
  ASSERT_FALSE(jobs.empty());
  for (const auto& job : jobs) job();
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

TEST(Streamer, SettlesAfterManyJobsCouldNotBeSubmitted) {
  int refusals = 40;
  std::vector<std::function<void()>> jobs;
  StreamOptions options;
  options.workers.threads = 0;
  options.workers.submit = [&](std::function<void()> job) {
    if (refusals-- > 0) throw std::bad_alloc();
    jobs.push_back(std::move(job));
  };
  Streamer streamer(world_of(endless + hills), options);
  const std::vector<Viewer> viewers{{.position = {0, 20, 0}, .radius = 100}};
  int failures = 0;
  for (int frame = 0; frame < 500; ++frame) {
    try {
      streamer.update(viewers, 1);
      while (streamer.next()) continue;
    } catch (const std::bad_alloc&) {
      ++failures;
    }
    for (const auto& job : std::exchange(jobs, {})) job();
  }
  EXPECT_EQ(failures, 40);
  EXPECT_TRUE(streamer.is_settled());
}

}  // namespace
}  // namespace knoll::test
