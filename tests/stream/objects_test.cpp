// The events of objects that enter and leave the viewers' range.

#include <algorithm>
#include <set>

#include "stream/game.hpp"
#include "world/edits/digging.hpp"
#include "world/edits/edits.hpp"
#include "world/edits/site_requests.hpp"
#include "world/query/queries.hpp"

namespace knoll::test {
namespace {

const std::string two_rules = "scatter = [{name = 'weed', min_distance = 9}, {name = 'mine', min_distance = 5}]\n";

/// All of a rule's objects within a range of the viewers have entered, and no others but those in the margin.
testing::AssertionResult has_spawned(const Game& game, const World& world, std::size_t rule,
                                     const std::vector<Viewer>& viewers, double range) {
  Scratch scratch;
  std::set<std::uint64_t> allowed;
  for (const Viewer& viewer : viewers) {
    for (const Object& object : must(objects_in(world, {viewer.position, DVec2(3 * range)}, rule, scratch))) {
      const double distance = length(object.position - viewer.position);
      if (distance > 1.1 * range) continue;
      allowed.insert(object.id);
      const auto found = game.spawned.find(object.id);
      if (found == game.spawned.end() ? distance <= range : found->second.position != object.position)
        return testing::AssertionFailure() << "one at " << distance << " m is missing or in the wrong place";
    }
  }
  for (const auto& [id, object] : game.spawned) {
    if (!allowed.contains(id)) return testing::AssertionFailure() << "one of rule " << object.rule << " has not left";
  }
  return testing::AssertionSuccess();
}

/// It sees so little that hardly a chunk is made.
Viewer blind_at(const DVec3& place) { return {.position = place, .radius = 1}; }

TEST(Streamer, EachWatchedObjectEntersOnceOnOwnThreadsOnTheHostsAndOnNone) {
  const World world = world_of(endless + "world_scale = 2\n" + hills + two_rules);
  for (const Helpers helpers : {Helpers::host_jobs, Helpers::own_threads, Helpers::nobody}) {
    Game game(world, {.detail_distance = 20}, helpers);
    game->watch(1, 90);
    Viewer viewer = at(-4e8, 0, 200);
    for (int frame = 1; frame <= 60; ++frame) {
      viewer.position.z += 9;
      game.frame({viewer}, 2);
      if (frame % 15 != 0) continue;
      game.settle({viewer});
      ASSERT_TRUE(has_spawned(game, world, 1, {viewer}, 90));
    }
    std::map<std::uint64_t, int> entries;
    for (const ObjectEvent& event : game.object_events) {
      ASSERT_LE(entries[event.object.id] += event.kind == ObjectEvent::Kind::entered ? 1 : 0, 1);
      ASSERT_FALSE(event.is_gone);
    }
    EXPECT_GT(entries.size(), 300U);
  }
}

TEST(Streamer, AViewerThatRocksOnTheThresholdCausesNoObjectEvents) {
  Game game(world_of(endless + hills + two_rules), {});
  game->watch(1, 100);
  for (const double x : {0, 9}) game.settle({blind_at({x, 0, 0})});
  game.object_events.clear();
  for (int i = 0; i < 20; ++i) game.settle({blind_at({i % 2 * 9, 0, 0})});
  EXPECT_TRUE(game.object_events.empty());
  EXPECT_GT(game.spawned.size(), 300U);
}

TEST(Streamer, ObjectsFollowViewersThatComeGoAndTeleportOnEveryShapeOfWorld) {
  const std::array<std::pair<std::string, DVec3>, 3> cases{
      {{"format = 1\nkind = 'region'\nsize = [300, 130]\n" + hills, {280, 0, 20}},
       {planet + "radius = 300\n" + hills, unit(DVec3(1, 1, 1)) * 300.0},
       {"format = 1\nkind = 'volume'\nsize = [200, 64, 200]\ndensity = [{type = 'ellipsoid', size = [190, 50, 190]}]\n",
        {0, 25, 0}}}};
  for (const auto& [recipe, place] : cases) {
    const World world = world_of(recipe + two_rules);
    Game game(world, {.detail_distance = 0});
    std::vector<Viewer> viewers;
    double range = 30;
    for (int round = 0; round < 18; ++round) {
      const auto any = [&](int which) { return Random{}.with(round).with(which).between(-60, 60); };
      viewers.push_back(blind_at(place + DVec3(any(0), any(1) / 10, any(2))));
      if (viewers.size() > 3) viewers.erase(viewers.begin(), viewers.begin() + 1 + round % 2);
      if (round == 10) range = 20;
      game->watch(1, range);
      game.frame(viewers, 1);
      if (round % 3 != 2) continue;
      game.settle(viewers);
      ASSERT_TRUE(has_spawned(game, world, 1, viewers, range)) << recipe << round;
    }
    EXPECT_GT(game.object_events.size(), 200U) << recipe;
    game->watch(1, 0);
    game.settle(viewers);
    EXPECT_TRUE(game.spawned.empty());
  }
}

TEST(Streamer, SixtyFourViewersShareTheirObjectsWhileAPassLastsManyFrames) {
  const World world = world_of(endless + hills + two_rules);
  Game game(world, {.detail_distance = 0});
  game->watch(0, 30);
  game.spawn_seconds = 0.001;
  std::vector<Viewer> viewers(64, blind_at({0, 0, 0}));
  for (int frame = 0; frame < 200; ++frame) {
    for (std::size_t i = 0; i < viewers.size(); ++i)
      viewers[i].position += DVec3(Random{}.with(i).between(-1, 1), 0, Random{1}.with(i).between(-1, 1));
    if (frame % 50 == 0) std::ranges::reverse(viewers);
    game.frame(viewers, 3, 0.01);
  }
  EXPECT_GT(game.spawned.size(), 100U);
  game.settle(viewers);
  EXPECT_TRUE(has_spawned(game, world, 0, viewers, 30));
}

TEST(Streamer, AnEditInEachFrameAddsMovesAndRemovesWatchedObjectsOnAnyThreads) {
  const World begun = world_of(endless + hills + posts + "scatter = [{name = 'mine', min_distance = 5}]");
  const auto mines =
      static_cast<std::size_t>(std::ranges::find(begun.rules(), "mine", &ObjectRule::name) - begun.rules().begin());
  const std::vector viewers{blind_at({0, 0, 0})};
  Scratch scratch;
  for (const Helpers helpers : {Helpers::host_jobs, Helpers::own_threads}) {
    World world = begun;
    Game game(world, {}, helpers);
    game->watch(mines, 80);
    game.settle(viewers);
    for (int frame = 0; frame < 12; ++frame) {
      if (frame % 2 == 0) world = must(with_sites(world, {"post", {{0, 0, 0}, {110, 110}}, 1}, scratch)).world;
      const Object victim = must(objects_in(world, {{0, 0, 0}, {40, 40}}, mines, scratch)).at(0);
      game->set_world(world = must(without_object(world, {victim.id, victim.position}, scratch)));
      game.frame(viewers, 1);
      ASSERT_FALSE(game.spawned.contains(victim.id));
    }
    game.settle(viewers);
    EXPECT_TRUE(has_spawned(game, world, mines, viewers, 80));
    EXPECT_GE(std::ranges::count(game.object_events, true, &ObjectEvent::is_gone), 12);
    EXPECT_GT(std::ranges::count(game.object_events, ObjectEvent::Kind::moved, &ObjectEvent::kind), 0);

    game->set_world(begun);
    game.settle(viewers);
    EXPECT_TRUE(has_spawned(game, begun, mines, viewers, 80)) << "undoing brings them back";
    game->watch(mines, 0);
    game->watch(1 - mines, 200);
    game.settle(viewers);
    game->set_world(world);
    game.settle(viewers);
    EXPECT_EQ(game.spawned.size(), 6U);
  }
}

TEST(Streamer, AnUnderminedObjectLeavesAsGone) {
  const World world = world_of(
      "format = 1\nkind = 'volume'\nsize = [64, 64, 64]\n"
      "density = [{type = 'ellipsoid', size = [56, 56, 56]}]\n" +
      two_rules);
  const std::vector viewers{blind_at({0, 30, 0})};
  Game game(world, {});
  game->watch(1, 60);
  game.settle(viewers);
  game.object_events.clear();
  Scratch scratch;
  const BrushResult dug = must(with_brush(world, {.position = {0, 28, 0}, .radius = 10}, scratch));
  game->set_world(dug.world);
  game.settle(viewers);
  const auto lost = std::ranges::count(dug.undermined, 1U, &Object::rule);
  EXPECT_GT(lost, 2);
  EXPECT_EQ(std::ssize(game.object_events), lost);
  EXPECT_TRUE(std::ranges::all_of(game.object_events, &ObjectEvent::is_gone));
  EXPECT_TRUE(has_spawned(game, dug.world, 1, viewers, 60));
}

TEST(Streamer, SpawningKeepsToTheBudgetAndDoesNotStarveTheGround) {
  const World world = world_of(endless + hills + two_rules);
  Game game(world, {.detail_distance = 20});
  game->watch(1, 70);
  game.spawn_seconds = 50e-6;
  game.upload_seconds = 200e-6;
  for (const double x : {0.0, 5000.0}) {
    const std::vector viewers{at(x, 0, 100)};
    int frames = 0;
    do {
      const double start = game.now;
      game.frame(viewers, 1000, 0.001);
      ASSERT_LE(game.now - start, 0.001);
      if (++frames != 20) continue;
      EXPECT_TRUE(game.is_whole(viewers[0].position, 90));
    } while (!game->is_settled());
    EXPECT_GT(frames, 20);
    EXPECT_TRUE(has_spawned(game, world, 1, viewers, 70));
  }
}

}  // namespace
}  // namespace knoll::test
