// A streamer that goes over to another world.

#include <algorithm>
#include <set>

#include "stream/game.hpp"
#include "stream/reloadable_streamer.hpp"
#include "world/edits/edits.hpp"

namespace knoll::test {
namespace {

/// A host that holds a ReloadableStreamer to the rules of its events.
class ReloadingGame {
 public:
  ReloadingGame(const World& world, int threads)
      : streamer(world, {.detail_distance = 30, .workers = {.threads = threads}, .has_morphs = true}) {}

  void frame(const Viewer& viewer, double budget = 0) {
    streamer.update({&viewer, 1}, budget);
    while (const std::optional<WorldEvent> next = streamer.next()) {
      if (const auto* const event = std::get_if<StreamEvent>(&next->event)) take(*event, next->world);
      if (const auto* const event = std::get_if<ObjectEvent>(&next->event)) take(*event, next->world);
      if (std::holds_alternative<WorldReplaced>(next->event)) worlds.push_back(next->world);
    }
    for (const auto& [id, chunk] : shown) ASSERT_EQ(held.at(id), worlds.back());
    ASSERT_EQ(streamer.stats().shown, shown.size());
    ASSERT_EQ(streamer.stats().ready, held.size());
  }

  void settle(const Viewer& viewer) {
    for (frame(viewer, 1); !streamer.is_settled(); frame(viewer, 1)) std::this_thread::yield();
  }

  /// How many shown chunks hold a point.
  [[nodiscard]] std::ptrdiff_t layers_at(const World& world, const DVec3& point) const {
    return std::ranges::count_if(shown, [&](const auto& entry) {
      return world.domain().key_at(point, entry.second->key.level) == entry.second->key;
    });
  }

  ReloadableStreamer streamer;
  std::vector<std::uint32_t> worlds{0};         ///< All that have been shown.
  std::map<std::uint64_t, std::uint32_t> held;  ///< The world of each chunk.
  std::map<std::uint64_t, std::shared_ptr<const Chunk>> shown;
  std::map<std::uint64_t, Object> spawned;
  std::uint32_t world_of_objects = 0;

 private:
  void take(const StreamEvent& event, std::uint32_t world) {
    if (event.kind == StreamEvent::Kind::ready) {
      ASSERT_TRUE(ids_.insert(event.id).second);
      held[event.id] = world;
    }
    ASSERT_EQ(held.at(event.id), world);
    if (event.kind == StreamEvent::Kind::shown) {
      shown[event.id] = event.chunk;
      return;
    }
    ASSERT_EQ(shown.erase(event.id), event.kind == StreamEvent::Kind::hidden ? 1U : 0U);
    if (event.kind == StreamEvent::Kind::dropped) held.erase(event.id);
  }

  void take(const ObjectEvent& event, std::uint32_t world) {
    ASSERT_TRUE(std::exchange(world_of_objects, world) == world || spawned.empty());
    ASSERT_EQ(spawned.erase(event.object.id), event.kind == ObjectEvent::Kind::entered ? 0U : 1U);
    if (event.kind != ObjectEvent::Kind::left) spawned[event.object.id] = event.object;
  }

  std::set<std::uint64_t> ids_;
};

TEST(Streamer, TakesOverWorldsOfOtherSeedsSpacingsAndKindsWithoutAHoleOnAnyThreads) {
  const std::string mines = "{name = 'mine', min_distance = 8}";
  const std::array worlds{
      world_of(endless + hills + "scatter = [" + mines + "]"),
      world_of(endless + "seed = 2\nspacing = 3\n" + hills + "scatter = [{min_distance = 20}, " + mines + "]"),
      world_of("format = 1\nkind = 'volume'\nspacing = 4\nsize = [256, 64, 256]\n"
               "density = [{type = 'ellipsoid', size = [240, 20, 240]}]"),
      world_of(planet + "radius = 40\n" + hills + "scatter = [" + mines + "]")};
  const Viewer viewer = at(5, 5, 200);
  for (const int threads : {0, 2}) {
    ReloadingGame game(worlds[0], threads);
    game.streamer.watch("mine", 60);
    game.settle(viewer);
    for (std::uint32_t number = 1; number < worlds.size(); ++number) {
      ASSERT_EQ(game.streamer.replace_world(worlds[number]), number);
      do {
        game.frame(viewer);
        for (const DVec3& point : {DVec3(5, 1, 5), DVec3(-90, 1, 40), DVec3(70, -1, -90)})
          ASSERT_EQ(game.layers_at(worlds[game.worlds.back()], point), 1) << number;
      } while (!game.streamer.is_settled());
      EXPECT_EQ(game.worlds.back(), number);
      for (const auto& [id, world] : game.held) ASSERT_EQ(world, number);
      EXPECT_EQ(game.spawned.empty(), number == 2);
      for (const auto& [id, object] : game.spawned) ASSERT_EQ(worlds[number].rules()[object.rule].name, "mine");
    }
  }
}

TEST(Streamer, AWorldThatIsReplacedInEachFrameStillChangesWhileTheViewerOutrunsTheWork) {
  const World world = world_of(endless + hills);
  ReloadingGame game(world, 0);
  Viewer viewer = at(0, 0, 200);
  game.settle(viewer);
  std::uint32_t last = 0;
  for (int frame = 0; frame < 200; ++frame) {
    last = game.streamer.replace_world(world);
    viewer.position.x += 12;
    game.frame(viewer);
    ASSERT_EQ(game.layers_at(world, viewer.position), 1) << frame;
  }
  EXPECT_GT(game.worlds.size(), 2U);
  game.settle(viewer);
  EXPECT_EQ(game.worlds.back(), last);
}

TEST(Streamer, AWorldThatIsNotYetShownFollowsItsEdits) {
  const World world = world_of(endless + hills + "scatter = [{min_distance = 20}]");
  ReloadingGame game(world, 0);
  game.settle(at(30, 30, 60));
  const Object tree = chunk_of(world, {}).objects.at(0);
  Scratch scratch;
  const World felled = must(without_object(world, {tree.id, tree.position}, scratch));
  for (const int replacements : {1, 2}) {
    std::uint32_t number = 0;
    for (int i = 0; i < replacements; ++i) number = game.streamer.replace_world(world);
    for (int frame = 0; frame < 3; ++frame) game.frame(at(30, 30, 60));
    game.streamer.set_world(number, felled);
    game.settle(at(30, 30, 60));
    for (const auto& [id, chunk] : game.shown) ASSERT_EQ(std::ranges::count(chunk->objects, tree.id, &Object::id), 0);
  }
}

}  // namespace
}  // namespace knoll::test
