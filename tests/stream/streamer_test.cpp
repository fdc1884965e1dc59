#include "stream/streamer.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <thread>

#include "stream/game.hpp"
#include "support/meshes.hpp"
#include "world/edits/site_requests.hpp"

namespace knoll::test {
namespace {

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

/// Keeps two corners of a chunk, which is all that planning needs of flat ground.
void keep_corners(const World& /*world*/, Chunk& chunk, Scratch& /*scratch*/) {
  Chunk small;
  small.key = chunk.key;
  small.origin = chunk.origin;
  small.ground.positions = {chunk.ground.positions.front(), chunk.ground.positions.back()};
  chunk = std::move(small);
}

const std::string sandy_plain = "height = [{type = 'gradient', amplitude = 0}]\nmaterials = [{name = 'sand'}]\n";

TEST(Streamer, SixtyFourWalkingViewersKeepToTheBudgetAndSettle) {
  Game game(world_of(endless + sandy_plain), {.detail_distance = 50, .on_made = keep_corners});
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
  World world = world_of(endless + sandy_plain + posts);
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
