#include "world/cover.hpp"

#include <fmt/format.h>

#include <set>

#include "scene/color.hpp"
#include "support/plumb.hpp"
#include "support/worlds.hpp"
#include "voxel/brush.hpp"
#include "world/edits/digging.hpp"
#include "world/query/queries.hpp"
#include "world/query/signature.hpp"

namespace knoll::test {
namespace {

const std::string open_land = "format = 2\nkind = 'endless'\nspacing = 2\n";
const std::string level_land = open_land + "height = [{type = 'noise', amplitude = 0}]\n";
const std::string one_lawn = "materials = [{name = 'grass', tint = '#406020', variation = 0}]\n";
const std::string any_grass = "cover = [{}]\n";

Chunk covered_chunk(const World& world, const DVec3& point, std::optional<double> max_error = {}) {
  Scratch scratch;
  Chunk chunk = world.generate(world.domain().key_at(point, 0), scratch, max_error);
  add_cover(world, chunk, scratch);
  return chunk;
}

std::vector<DVec3> patch_places(const Chunk& chunk) {
  std::vector<DVec3> places;
  for (const CoverGroup& group : chunk.cover) {
    for (const CoverPatch& patch : group.patches) places.push_back(chunk.origin + DVec3(patch.position));
  }
  return places;
}

/// The middle of each patch, and eight points as far out as its roots go.
std::vector<DVec3> patch_outlines(const Chunk& chunk) {
  std::vector<DVec3> points;
  for (const CoverPatch& patch : chunk.cover.at(0).patches) {
    for (const double x : {-1.0, 0.0, 1.0}) {
      for (const double z : {-1.0, 0.0, 1.0}) {
        points.push_back(chunk.origin + DVec3(patch.position) +
                         rotated(unit(DVec3(x, 0, z)) * double{patch.scale}, patch.rotation));
      }
    }
  }
  return points;
}

TEST(Cover, ChangesNeitherTheHashNorTheFingerprintAndIsMadeOnlyWhenAskedFor) {
  const std::string bare = level_land + one_lawn + "scatter = [{min_distance = 20}]\n";
  const World world = world_of(bare + any_grass);
  EXPECT_EQ(must(world.hash()), hash_of(bare));
  EXPECT_EQ(world.fingerprint(), world_of(bare).fingerprint());
  EXPECT_EQ(world.rules().size(), 1U);
  EXPECT_TRUE(chunk_of(world, {}).cover.empty());
  EXPECT_TRUE(covered_chunk(world_of(bare), DVec3(1)).cover.empty());
  EXPECT_NE(chunk_signature(world), chunk_signature(world_of(bare))) << "the editor must make its chunks again";
}

TEST(Cover, FillsItsMaterialEvenlyInThatMaterialsColourEvenIfTheMeshIsSimplified) {
  const World world = world_of(level_land + one_lawn + any_grass);
  for (const std::optional<double> max_error : {std::optional<double>(), std::optional(0.1)}) {
    const Chunk chunk = covered_chunk(world, DVec3(1), max_error);
    // One for each 1.5 m square of 128 m by 128 m.
    EXPECT_NEAR(static_cast<double>(patch_places(chunk).size()), 7282, 150);
    for (const CoverPatch& patch : chunk.cover.at(0).patches)
      ASSERT_NEAR(patch.tint.y, to_linear(rgb(0x406020)).y, 0.002);
  }
}

TEST(Cover, KeepsToItsMaterialsAndItsMask) {
  const std::string halves = open_land + R"(height = [{type = "noise", scale = 60, amplitude = 6}]
materials = [{name = "sand"}, {name = "grass", min_altitude = 0, altitude_blend = 0.1}]
)";
  const auto altitudes = [&](const std::string& rule) {
    const std::vector<DVec3> places =
        patch_places(covered_chunk(world_of(halves + "cover = [" + rule + "]"), DVec3(1)));
    EXPECT_GT(places.size(), 100U) << rule;
    const auto [low, high] = std::ranges::minmax(places, {}, [](const DVec3& place) { return place.y; });
    return Range{low.y, high.y};
  };
  EXPECT_GT(altitudes("{}").low, -0.8);
  EXPECT_LT(altitudes("{model = 'pebbles', materials = ['sand']}").high, 0.8);
  EXPECT_GT(altitudes("{min_altitude = 1.5, altitude_blend = 0.1}").low, 0.7);
  EXPECT_TRUE(covered_chunk(world_of(halves + "cover = [{mask = 0}, {mute = true}]"), DVec3(1)).cover.empty());
  EXPECT_NE(all_text(faults_of(halves + "cover = [{materials = ['gras']}]")).find("warning: there is no material"),
            std::string::npos);
}

TEST(Cover, LiesOnTheGroundOfEveryKindOfWorld) {
  const std::string hills = "height = [{type = 'noise', scale = 60, amplitude = 4}]\n";
  for (const auto& [kind, point] : std::vector<std::pair<std::string, DVec3>>{
           {"kind = 'endless'\nworld_scale = 0.5\n" + hills, {1e5, 0, -1e5}},
           {"kind = 'region'\nsize = [100, 100]\n" + hills, {90, 0, 90}},
           {"kind = 'tiles'\n" + hills, {9, 0, 9}},
           {"kind = 'planet'\nradius = 100\n" + hills, {-58, -58, 57}},
           {"kind = 'volume'\nsize = [80, 80, 80]\ndensity = [{type = 'ellipsoid', size = [50, 50, 50]}]\n",
            {14, -14, 14}}}) {
    const World world = world_of(fmt::format("format = 2\n{}{}{}", kind, one_lawn, any_grass));
    const Chunk chunk = covered_chunk(world, point);
    const std::vector<DVec3> places = patch_places(chunk);
    ASSERT_GT(places.size(), 100U) << kind;
    Scratch scratch;
    for (std::size_t i = 0; i < places.size(); i += 17) {
      const DVec3 up = rotated({0, 1, 0}, chunk.cover[0].patches[i].rotation);
      const GroundPoint ground = ground_at(world, std::array{places[i] + up * 0.001}, scratch)[0];
      EXPECT_LT(length(ground.position - places[i]), 0.01) << kind;
      EXPECT_GT(dot(up, DVec3(ground.normal)), 0.97) << kind;
    }
  }
}

TEST(Cover, KeepsOutOfTheSeaAndOfCraters) {
  const World world = world_of(open_land + one_lawn + any_grass +
                               "sea_level = -1\nheight = [{type = 'noise', scale = 60, amplitude = 6}]");
  Scratch scratch;
  const Chunk before = covered_chunk(world, DVec3(1));
  ASSERT_FALSE(before.sea.indices.empty());
  // A chunk does not see a shore that lies beyond its border.
  std::vector<DVec3> outlines = patch_outlines(before);
  std::erase_if(outlines, [](const DVec3& at) { return std::max(std::fabs(at.x - 64), std::fabs(at.z - 64)) > 64; });
  for (const GroundPoint& ground : ground_at(world, outlines, scratch)) ASSERT_EQ(ground.water_depth, 0);

  const std::vector<DVec3> places = patch_places(before);
  const DVec3 middle = places[places.size() / 2];
  const Chunk after =
      covered_chunk(must(with_brush(world, {.position = middle, .radius = 7}, scratch)).world, DVec3(1));
  const auto from_middle = [&](const DVec3& at) { return length((at - middle) * DVec3(1, 0, 1)); };
  for (const DVec3& at : patch_outlines(after)) ASSERT_GT(from_middle(at), 6);
  const auto far_ones = [&](std::vector<DVec3> all) {
    std::erase_if(all, [&](const DVec3& at) { return from_middle(at) < 20; });
    return all;
  };
  EXPECT_EQ(far_ones(patch_places(after)), far_ones(places));
}

TEST(Cover, KeepsOffRoadsAndOutOfBuildings) {
  const World world = world_of(level_land + one_lawn + any_grass + R"(towns = [{position = [64, 64], radius = 50}]
roads = [{points = [[-20, 3], [140, 12]], width = 3}]
objects = [{model = "cottage", position = [118, 118]}, {model = "cottage", position = [10, 118], pad = false}])");
  const Chunk chunk = covered_chunk(world, DVec3(1));
  std::vector<DVec3> corners;
  corners.reserve(chunk.roads.mesh.indices.size());
  for (const std::uint32_t index : chunk.roads.mesh.indices)
    corners.push_back(chunk.origin + DVec3(chunk.roads.mesh.positions[index]));
  ASSERT_GT(corners.size(), 100U);
  ASSERT_GT(chunk.objects.size(), 4U);
  const Plumb roads(corners, false);
  const std::vector<DVec3> outlines = patch_outlines(chunk);
  EXPECT_GT(outlines.size(), 9 * 2000U);
  EXPECT_EQ(std::ranges::count_if(outlines, [&](const DVec3& at) { return roads.gap(at) < 1; }), 0);
  // It grows right up to them.
  const auto is_at_verge = [&](const DVec3& at) { return roads.gap(at + DVec3(0, 0, 0.8)) < 1; };
  EXPECT_GT(std::ranges::count_if(outlines, is_at_verge), 60);
  for (const Object& object : chunk.objects) {
    const DVec2 half = world.rules()[object.rule].footprint.value_or(DVec2(0)) / 2.0;
    const auto is_inside = [&](const DVec3& at) {
      return std::fabs(dot(at - object.position, rotated({1, 0, 0}, object.rotation))) < half.x &&
             std::fabs(dot(at - object.position, rotated({0, 0, 1}, object.rotation))) < half.y;
    };
    EXPECT_EQ(std::ranges::count_if(outlines, is_inside), 0) << world.rules()[object.rule].name;
  }
}

TEST(Cover, EachLevelHoldsAllThatIsLeftOfTheFinestWhereItBegins) {
  const World world = world_of(level_land + "cover = [{}, {model = 'flowers'}, {model = 'pebbles'}]");
  for (std::size_t rule = 0; rule < cover_count(world); ++rule) {
    const Model& model = cover_model(world, rule, Quality::mobile);
    const auto left_at = [&](std::size_t level, float distance) {
      std::set<float> ends;
      for (const glm::vec4& limb : model.level(level)[0].limbs) {
        if (std::floor(std::fabs(limb.w)) / 4 > distance) ends.insert(limb.w);
      }
      return ends;
    };
    for (std::size_t level = 1; level < model.level_count(); ++level) {
      const float start = 0.9F * model.level_ends[level - 1];
      EXPECT_FALSE(left_at(level, start).empty());
      EXPECT_EQ(left_at(level, start), left_at(0, start));
      EXPECT_LT(model.level(level)[0].mesh.indices.size(), model.level(level - 1)[0].mesh.indices.size());
    }
    EXPECT_TRUE(left_at(0, model.level_ends.back()).empty()) << "nothing is cut off where the cover ends";
  }
}

}  // namespace
}  // namespace knoll::test
