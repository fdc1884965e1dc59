#include "world/query/signature.hpp"

#include <gmock/gmock.h>

#include "recipe/reader.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

const std::string island = R"(format = 1
kind = "region"
size = [600, 400]
height = [{type = "noise", scale = 200, amplitude = 40, mask = "land"}]
erosion = {strength = 1}
fields.land = [{type = "constant", value = 1}]
zones.wood = [{points = [[9, 9]]}]
materials = [{name = "grass"}, {name = "rock", mask = "flow"}]
scatter = [{zone = "wood"}]
)";

TEST(Signature, ErosionIsTakenOverJustWhenItWouldGiveTheSame) {
  const World earlier = world_of(island);
  for (const auto& [path, value, is_kept, has_same_chunks] : {
           std::tuple{Path{{"materials", "0", "tint"}}, "#ff0000", true, true},
           {{{"look", "sun_azimuth"}}, "9", true, true},
           {{{"zones", "wood", "0", "radius"}}, "90", true, false},
           {{{"materials", "1", "mute"}}, "true", true, false},
           {{{"fields", "land", "0", "value"}}, "0.9", false, false},
           {{{"erosion", "talus_angle"}}, "30", false, false},
           {{{"seed"}}, "9", false, false},
           {{{"sea_level"}}, "0", false, false},
       }) {
    Recipe recipe = must(Recipe::parse(island, "r.toml"));
    must(recipe.set(path, value));
    bool has_eroded = false;
    const Jobs jobs{.progress = [&](std::string_view stage, double) {
      has_eroded = has_eroded || stage.starts_with("Erod");
      return true;
    }};
    const World draft = must(World::compile(recipe, {}, {.jobs = jobs, .is_draft = true, .earlier = &earlier}));
    const World world = must(World::compile(recipe, {}, {.jobs = jobs, .earlier = &earlier}));
    SCOPED_TRACE(path.text());
    EXPECT_TRUE(is_draft(draft) && !is_draft(world));
    EXPECT_EQ(has_eroded, !is_kept);
    EXPECT_EQ(chunk_signature(world) == chunk_signature(earlier), has_same_chunks);
    EXPECT_EQ(must(world.hash()), hash_of(recipe.text()));
  }
}

TEST(Signature, ADraftIsNeverTakenForTheTrueWorld) {
  const Recipe recipe = must(Recipe::parse(island, "r.toml"));
  const World draft = must(World::compile(recipe, {}, {.is_draft = true}));
  EXPECT_EQ(must(must(World::compile(recipe, {}, {.earlier = &draft})).hash()), hash_of(island));
}

TEST(Mute, LeavesOutWhatIsMutedAndNothingElse) {
  const std::string start = endless + "height = [{type = 'noise', scale = 200, amplitude = 9}]\n";
  for (const std::string item :
       {"materials = [{name = 'grass'}, {name = 'rock', mute = true}]", "scatter = [{mute = true}]",
        "sites = [{count = 9, mute = true}]", "towns = [{mute = true}]",
        "zones.a = [{points = [[9, 9]], mute = true}]\nscatter = [{zone = 'a'}]"}) {
    const Chunk chunk = chunk_of(world_of(start + item), {});
    EXPECT_TRUE(chunk.objects.empty()) << item;
    EXPECT_EQ(chunk.heights.values, chunk_of(world_of(start), {}).heights.values) << item;
    EXPECT_EQ(chunk.paint.weights[0], 255) << item;
  }
}

TEST(Reference, DescribesEveryKey) {
  const std::string page = recipe_reference();
  const std::function<void(const Params&)> check = [&](const Params& params) {
    for (const Param& param : params) {
      EXPECT_FALSE(param.summary.empty()) << param.key;
      EXPECT_THAT(page, testing::HasSubstr(std::string(param.summary))) << param.key;
      if (param.type == ParamType::table) check(param.members());
      if (param.type != ParamType::list && param.type != ParamType::named) continue;
      const ListAccess items = param.type == ParamType::named ? param.by_name("a").items : param.items;
      for (std::size_t i = 0; i < std::max<std::size_t>(items.variants.size(), 1); ++i) check(items.append(i));
    }
  };
  Settings settings;
  check(describe(settings));
}

}  // namespace
}  // namespace knoll::test
