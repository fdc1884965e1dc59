#include "stream/streamer.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "support/meshes.hpp"
#include "support/worlds.hpp"
#include "world/edits/site_requests.hpp"

namespace knoll::test {
namespace {

const std::string hills = "height = [{type = 'noise', scale = 300, octaves = 2, amplitude = 9}]\n";
const std::string posts = "sites = [{name = 'post', count = 0}]\n";
constexpr double frame_seconds = 1.0 / 60;

enum class Helpers : std::uint8_t { host_jobs, own_threads, nobody };

/// A host that holds the streamer to the rules of its events. Its clock moves only when it uploads.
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

 private:
  StreamOptions completed(StreamOptions options, Helpers helpers) {
    options.clock = [this] { return now; };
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
