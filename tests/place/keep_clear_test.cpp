// Scatter rules among each other.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "support/worlds.hpp"
#include "world/edits/site_requests.hpp"

namespace knoll::test {
namespace {

const std::string lawn = "format = 2\nkind = 'endless'\nheight = [{type = 'constant'}]\n";

/// The objects in all the chunks of a level that make up one chunk of level 1.
std::vector<Object> grove_of(const World& world, int level) {
  const Domain& domain = world.domain();
  const ChunkKey key = domain.key_at(domain.home(), 1);
  std::vector<Object> objects;
  Scratch scratch;
  for (const ChunkKey& part : level == 1 ? std::vector{key} : domain.children(key)) {
    for (std::size_t rule = 0; rule < world.rules().size() && domain.has(part); ++rule)
      std::ranges::copy(world.objects(rule, domain.cells_of(part), scratch), std::back_inserter(objects));
  }
  std::ranges::sort(objects, {}, &Object::id);
  return objects;
}

std::vector<Object> of_rule(std::vector<Object> objects, std::uint32_t rule) {
  std::erase_if(objects, [&](const Object& object) { return object.rule != rule; });
  return objects;
}

TEST(KeepClear, TwoOrchardsPutNoTreeInAnotherUnlessOneOptsOutOrTheRecipeIsOld) {
  const auto inside = [](const std::string& recipe, const std::string& more) {
    const World world = world_of(
        recipe + "scatter = [{model = 'pine', randomness = 0}, {model = 'broadleaf', randomness = 0" + more + "}]");
    return of_rule(grove_of(world, 0), 1).size();
  };
  EXPECT_EQ(inside(lawn, ""), 0U);
  EXPECT_EQ(inside(lawn, ", keep_clear = false"), 256U);
  EXPECT_EQ(inside("format = 1" + lawn.substr(10), ""), 256U);
}

TEST(KeepClear, ExactlyTheOverlappingObjectsOfLaterRulesGoOnEveryKindOfGroundHoweverItIsCutUp) {
  const std::string hills = "height = [{type = 'noise', scale = 90, amplitude = 9}, {type = 'constant', value = -6}]\n";
  for (const std::string& land :
       {"kind = 'endless'\nworld_scale = 0.3\n" + hills, "kind = 'planet'\nradius = 80\nspacing = 2\n" + hills,
        "kind = 'region'\nsize = [100, 90]\n" + hills,
        std::string("kind = 'volume'\nsize = [64, 64, 64]\ndensity = [{type = 'ellipsoid', size = [56, 50, 56]}]\n")}) {
    // The first is dense and the last is rare, so that each way of finding neighbours is used.
    const auto recipe = [&](const std::string& clear) {
      const bool is_flat = land.find("endless") != std::string::npos;
      return fmt::format(
          "format = 2\n{0}scatter = [{{radius = 0.3, density = 0.05, min_distance = {1}{2}}}, "
          "{{radius = 1, min_distance = 5{2}}}, {{radius = 1.5, min_distance = 21{2}}}]",
          land, is_flat ? 0.7 : 2, clear);
    };
    const World world = world_of(recipe(""));
    const std::vector<Object> kept = grove_of(world, 0);
    EXPECT_TRUE(same_bits(grove_of(world, 1), kept)) << land;
    const std::vector<Object> all = grove_of(world_of(recipe(", keep_clear = false")), 0);
    EXPECT_TRUE(same_bits(of_rule(kept, 0), of_rule(all, 0))) << "a later rule moves nothing";

    const auto radius_of = [](const Object& object) { return std::array{0.3, 1.0, 1.5}[object.rule] * object.scale; };
    std::size_t overlaps = 0;
    std::size_t unexplained = 0;
    for (const Object& object : all) {
      const bool overlaps_one = std::ranges::any_of(all, [&](const Object& other) {
        return other.rule < object.rule &&
               length(other.position - object.position) < radius_of(other) + radius_of(object);
      });
      const bool is_kept = std::ranges::binary_search(kept, object.id, {}, &Object::id);
      ASSERT_FALSE(overlaps_one && is_kept) << land;
      overlaps += overlaps_one ? 1 : 0;
      unexplained += !overlaps_one && !is_kept ? 1 : 0;
    }
    EXPECT_GT(overlaps, 3U) << land;
    EXPECT_LT(unexplained, overlaps / 4 + 2) << "only those at the border have an obstacle beyond it: " << land;
  }
}

TEST(KeepClear, AFilesModelTakesTheGroundOfItsBaseOrHalfOfItsCrown) {
  const auto model = [](std::vector<Vec3> positions) {
    return Model{.parts = {{.mesh = {std::move(positions), {}, {}}}}};
  };
  EXPECT_FLOAT_EQ(model({{3, 0, 4}, {0, 9, 0}}).footing(), 5);
  EXPECT_FLOAT_EQ(model({{0.2F, 0, 0}, {0, 9, 3}}).footing(), 1.5F);
}

TEST(KeepClear, ScatterGivesWayToTheTreesOfATileMap) {
  const World world =
      world_of("format = 2\nkind = 'tiles'\nspacing = 2\nscatter = [{min_distance = 4, scale = [1, 1]}]");
  const std::vector<Object> all = grove_of(world, 0);
  const std::vector<Object> rocks = of_rule(all, 0);
  ASSERT_GT(rocks.size(), 100U);
  std::size_t trees = 0;
  for (const Object& rock : rocks) {
    for (const Object& other : all) {
      if (world.rules()[other.rule].model.name != "broadleaf") continue;
      ++trees;
      ASSERT_GE(length(other.position - rock.position), 1.2 + 1.8 * other.scale - 1e-6);
    }
  }
  EXPECT_GT(trees, 100 * rocks.size());
}

TEST(KeepClear, APadThatTakesATreeAwayBringsNothingBack) {
  const World world = world_of(lawn + "sites = [{name = 'post', count = 0}]\n" +
                               "scatter = [{radius = 3, min_distance = 9}, {radius = 2, min_distance = 3}]");
  Scratch scratch;
  const std::vector<Object> before = grove_of(world, 0);
  const World built = must(with_sites(world, {"post", {{64, 0, 64}, {120, 120}}, 20}, scratch)).world;
  const std::vector<Object> after = of_rule(grove_of(built, 0), 1);
  EXPECT_LT(after.size(), of_rule(before, 1).size());
  EXPECT_TRUE(std::ranges::includes(before, after, {}, &Object::id, &Object::id));
}

}  // namespace
}  // namespace knoll::test
