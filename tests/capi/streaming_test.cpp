// Morphs, instances, watched objects and reloading, through the public headers alone.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <knoll/knoll.hpp>
#include <map>
#include <set>
#include <utility>

namespace knoll::test {
namespace {

const std::string grove =
    "format = 1\nkind = 'endless'\nsea_level = 0\nheight = [{type = 'noise', scale = 90, octaves = 3, amplitude = "
    "12}]\n"
    "scatter = [{name = 'trees', model = 'pine', min_distance = 9}, {name = 'stones', model = 'rock', "
    "min_distance = 6, align = 1}]\n";

knoll_streamer_options threadless() {
  knoll_streamer_options options = streamer_options();
  options.threads = 0;
  return options;
}

/// Streams around a place until all is shown.
template <class Take>
void stream_at(Streamer& streamer, double x, const Take& take) {
  knoll_viewer eye = viewer();
  eye.position[0] = x;
  eye.radius = 250;
  do {
    streamer.update(&eye, 1, 1);
    while (const std::optional<knoll_event> event = streamer.next()) take(*event);
  } while (streamer.stats().is_settled == 0);
}

TEST(CApiStreaming, OneUploadServesAChunkWhateverItsNeighbours) {
  const World world(Recipe::load(grove));
  knoll_streamer_options options = threadless();
  options.morphs = 1;
  options.detail_distance = 40;
  options.max_error = 0.1;
  Streamer streamer(world, options);
  std::map<std::uint64_t, unsigned> skirts;
  int seams = 0;
  const auto take = [&](const knoll_event& event) {
    const Chunk chunk = Chunk::share(event.chunk);
    const double furthest = std::ldexp(40, static_cast<int>(chunk.info().level));
    EXPECT_TRUE(event.morph_range[0] > furthest / 2 && event.morph_range[0] < event.morph_range[1] &&
                event.morph_range[1] <= furthest);
    if (event.type == KNOLL_EVENT_SHOWN) {
      EXPECT_EQ(event.seams & ~skirts.at(event.id), 0U);
      seams += event.seams != 0 ? 1 : 0;
    }
    if (event.type != KNOLL_EVENT_READY) return;
    const knoll_mesh mesh = chunk.mesh(KNOLL_MESH_GROUND, KNOLL_SEAMS_ANY);
    ASSERT_TRUE(mesh.morphs && mesh.morph_normals && mesh.far_morphs && mesh.far_morph_normals && mesh.altitudes);
    EXPECT_EQ(std::set(mesh.indices, mesh.indices + mesh.index_count).size(), mesh.vertex_count);
    for (std::size_t i = 0; i < mesh.index_count; ++i) {
      const unsigned side = mesh.skirt_flags[mesh.indices[i]] & 63U;
      ASSERT_EQ(side, mesh.skirt_flags[mesh.indices[i - i % 3]] & 63U) << "a triangle collapses whole or not at all";
      skirts[event.id] |= side;
    }
    const knoll_mesh sea = chunk.mesh(KNOLL_MESH_SEA, KNOLL_SEAMS_ANY);
    EXPECT_EQ(sea.morphs != nullptr, sea.vertex_count > 0);
  };
  for (const double x : {0, 90}) stream_at(streamer, x, take);
  EXPECT_GT(seams, 20);
}

TEST(CApiStreaming, AProgramThatAsksForNothingNewGetsNothingNew) {
  const World world(Recipe::load(grove));
  knoll_streamer_options options = threadless();
  options.size = offsetof(knoll_streamer_options, morphs);
  options.morphs = 1;
  Streamer streamer(world, options);
  stream_at(streamer, 0, [](const knoll_event& event) {
    ASSERT_LE(event.type, KNOLL_EVENT_DROPPED);
    const knoll_mesh mesh = Chunk::share(event.chunk).mesh();
    EXPECT_EQ(mesh.vertex_count, 65U * 65U);
    EXPECT_EQ(mesh.morphs, nullptr);
  });
  knoll_mesh mesh;
  EXPECT_EQ(knoll_chunk_mesh(*world.chunk({}), 0, KNOLL_SEAMS_ANY, &mesh, sizeof mesh), KNOLL_ERROR_ARGUMENT);
  EXPECT_THAT(knoll_message(), testing::HasSubstr("'morphs'"));
  const Chunk simplified = *world.chunk({}, 0, 0.5);
  mesh = simplified.mesh();
  EXPECT_EQ(std::set(mesh.indices, mesh.indices + mesh.index_count).size(), mesh.vertex_count);
}

TEST(CApiStreaming, InstancesPutEachModelWhereItsObjectIs) {
  const Chunk chunk = *World(Recipe::load(grove)).chunk({7e8, 0, -3e8}, 1);
  const knoll_chunk_info info = chunk.info();
  const std::vector<knoll_instances> groups = chunk.instances();
  ASSERT_EQ(groups.size(), 2U);
  EXPECT_EQ(groups[0].count + groups[1].count, info.object_count);
  std::set<float> reds;
  for (const knoll_instances& group : groups) {
    for (std::size_t i = 0; i < group.count; ++i) {
      const knoll_object& object = info.objects[group.first_object + i];
      const auto& [transform, tint] = group.items[i];
      ASSERT_EQ(object.rule, group.rule);
      // The quaternion turns v into v + 2 q x (q x v + w v).
      const Point v{1, 2, 3};
      const auto q_cross = [&q = object.rotation](const Point& u, std::size_t k) {
        return q[(k + 1) % 3] * u[(k + 2) % 3] - q[(k + 2) % 3] * u[(k + 1) % 3];
      };
      Point inner{};
      for (std::size_t k = 0; k < 3; ++k) inner[k] = q_cross(v, k) + object.rotation[3] * v[k];
      for (std::size_t k = 0; k < 3; ++k) {
        const float* const row = transform + 4 * k;
        ASSERT_NEAR(info.origin[k] + row[0] * v[0] + row[1] * v[1] + row[2] * v[2] + row[3],
                    object.position[k] + object.scale * (v[k] + 2 * q_cross(inner, k)), 1e-4);
      }
      ASSERT_TRUE(std::fabs(tint[1] - 1) < 0.181 && std::fabs(tint[0] / tint[1] - 1) < 0.121 && tint[3] == 1);
      reds.insert(tint[0]);
    }
  }
  EXPECT_GT(reds.size(), info.object_count * 9 / 10);
}

TEST(CApiStreaming, AModelsLevelsFollowEachOtherAndItFadesWhileChunksStillHoldIt) {
  const World world(Recipe::load(grove));
  for (std::uint32_t rule = 0; rule < 2; ++rule) {
    int levels = 0;
    const auto holds_rule = [&](const Chunk& chunk) {
      return std::ranges::count(chunk.instances(), rule, &knoll_instances::rule) > 0;
    };
    while (holds_rule(*world.chunk({}, static_cast<std::uint32_t>(levels)))) ++levels;
    const std::vector<knoll_model_range> ranges = world.model_ranges(rule, 70);
    EXPECT_EQ(ranges.size() > 1, world.rule(rule).distant_part_count > 0);
    double end = 0;
    for (const knoll_model_range& range : ranges) {
      EXPECT_EQ(range.drawn[0], end);
      EXPECT_GE(end = range.drawn[1], range.drawn[0]);
    }
    EXPECT_EQ(ranges[0].fade[1], end);
    EXPECT_LT(ranges[0].fade[0], end);
    EXPECT_LE(end, std::ldexp(70, levels - 1));
    EXPECT_GT(end, std::ldexp(70, levels - 2));
  }
  EXPECT_THROW(static_cast<void>(world.model_ranges(2)), Error);
  EXPECT_THROW(static_cast<void>(world.model_ranges(0, NAN)), Error);
}

TEST(CApiStreaming, WatchedObjectsFollowEditsAndAReloadThatRenumbersTheRules) {
  World world(Recipe::load(grove));
  Streamer streamer(world, threadless());
  EXPECT_EQ(knoll_streamer_watch(streamer, "stone", 40), KNOLL_ERROR_ARGUMENT);
  EXPECT_THAT(knoll_message(), testing::HasSubstr("stones"));
  for (const double range : {-1.0, 1e9, double{NAN}})
    EXPECT_EQ(knoll_streamer_watch(streamer, "stones", range), KNOLL_ERROR_ARGUMENT);
  streamer.watch("stones", 40);
  std::map<std::uint64_t, knoll_event> spawned;
  std::vector<std::uint64_t> gone;
  std::vector<std::uint32_t> replacements;
  const auto take = [&](const knoll_event& event) {
    EXPECT_EQ(event.chunk != nullptr, event.type <= KNOLL_EVENT_DROPPED);
    if (event.type == KNOLL_EVENT_OBJECT_ENTERED) spawned[event.id] = event;
    if (event.type == KNOLL_EVENT_OBJECT_EXITED) spawned.erase(event.object.id);
    if (event.type == KNOLL_EVENT_WORLD_REPLACED) replacements.push_back(event.world_number);
    if (event.is_gone != 0) gone.push_back(event.id);
  };
  const auto expect_stones = [&](World& own, std::uint32_t number, std::uint32_t rule) {
    stream_at(streamer, 0, take);
    ASSERT_GT(spawned.size(), 10U);
    for (const auto& [id, event] : spawned) ASSERT_TRUE(event.world_number == number && event.object.rule == rule);
    const knoll_object victim = spawned.begin()->second.object;
    own.remove_object(victim);
    stream_at(streamer, 0, take);
    EXPECT_EQ(std::exchange(gone, {}), std::vector{victim.id});
  };
  expect_stones(world, 0, 1);

  Recipe recipe = Recipe::load(grove);
  check(knoll_recipe_remove(recipe, "scatter.trees"));
  World other(recipe);
  EXPECT_EQ(streamer.replace_world(other), 1U);
  expect_stones(other, 1, 0);
  EXPECT_EQ(replacements, std::vector{1U});
}

TEST(CApiStreaming, AWorldThatTheOptionsDoNotSuitIsRefusedAndTheOldOneStays) {
  knoll_streamer_options options = threadless();
  options.detail_distance = 200;
  Streamer streamer(World(Recipe::load(grove)), options);
  const World tiny(Recipe::load("world_scale = 0.1\n" + grove));
  EXPECT_EQ(knoll_streamer_replace_world(streamer, tiny, nullptr), KNOLL_ERROR_ARGUMENT);
  EXPECT_THAT(knoll_message(), testing::HasSubstr("detail_distance"));
  stream_at(streamer, 0, [](const knoll_event& event) { EXPECT_EQ(event.world_number, 0U); });
}

}  // namespace
}  // namespace knoll::test
