// Biomes in a recipe's text: faults, includes, changes and packs.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "biomes/lands.hpp"
#include "recipe/literal.hpp"
#include "world/settings/biome_settings.hpp"
#include "world/settings/includes.hpp"
#include "world/settings/transplant.hpp"

namespace knoll::test::biomes {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

const std::string two_biomes = R"([[biomes]]
name = "heath"
moisture = [0, 0.5]

[[biomes]]
name = "bog"
moisture = [0.5, 1]
materials = [{name = "peat"}]

[[biomes.scatter]]
name = "reeds"
)";

Loader with_part(std::string text) {
  return {.text = [text = std::move(text)](const std::string& /*path*/) -> Result<std::string> { return text; }};
}

TEST(BiomeRecipes, AFaultInABiomeHasItsOwnFileAndLine) {
  const std::string recipe = level_land + "include = ['biome:forest', 'wet.toml']\n";
  EXPECT_THAT(all_text(faults_of(recipe, with_part(two_biomes + "density = 'nope'"))),
              StartsWith("wet.toml:12:11: error: there is no field or zone named 'nope'"));
  // The recipe places the biome anew, and its rules are still those of the other file.
  EXPECT_THAT(
      all_text(faults_of(recipe + "[[biomes]]\nname = 'bog'\nshare = 0.2", with_part(two_biomes + "density = 'nope'"))),
      StartsWith("wet.toml:12:11: error"));
  EXPECT_THAT(all_text(faults_of(recipe + "[[biomes]]\nname = 'bog'\nmask = 'slope'", with_part(two_biomes))),
              StartsWith("r.toml:7:8: error: 'slope' depends on the finished ground"));
  EXPECT_THAT(all_text(faults_of(
                  recipe, with_part(two_biomes + "[[biomes]]\nname = 'x'\n[[biomes.materials]]\ncolor_map = 'a.png'"))),
              StartsWith("wet.toml:15:13: error"));
}

TEST(BiomeRecipes, WhatCannotWorkIsRefusedWithItsCause) {
  std::string many;
  for (int i = 0; i < 16; ++i)
    many += fmt::format("[[biomes]]\nname = 'b{0}'\nmaterials = [{{name = 'coat {0}'}}]\n", i);
  const std::vector<std::pair<std::string, std::string>> cases{
      {level_land + many, "r.toml:51:14: error: with this one the world and its biomes have more materials"},
      {level_land + "biomes = [{share = 0.5}]", "lacks 'name'"},
      {level_land + "biomes = [{name = ''}]", "cannot be empty"},
      {level_land + "biomes = [{name = 'a', share = 0.6}, {name = 'b', share = 0.6}]", "add up to 1.2"},
      {level_land + "biomes = [{name = 'a', mask = 'biome:a'}]", "depends on the finished ground"},
      {level_land + "biomes = [{name = 'a', scatter = [{name = 'b'}]}]\nscatter = [{name = 'a/b'}]",
       "also named 'a/b'"},
      {level_land + "biomes = [{name = 'a', scatter = [{name = 'b'}, {name = 'c', salt = 'b'}]}]", "would share ids"},
      {level_land + "fields.moisture = [{type = 'field', field = 'wetness'}]\n" + two_biomes,
       "'moisture' places biomes"},
      {level_land + "biomes = [{name = 'a', materials = [{name = 'rock', relief = 2}]},"
                    "{name = 'b', materials = [{name = 'rock', relief = 3}]}]",
       "gives 'rock' another look"},
      {level_land + "include = 'biome:forrest'", "did you mean 'biome:forest'"},
      {"format = 2\nkind = 'volume'\ndensity = [{type = 'box'}]\n" + two_biomes, "biomes lie on heights"}};
  for (const auto& [recipe, message] : cases) EXPECT_THAT(all_text(faults_of(recipe)), HasSubstr(message));
}

TEST(BiomeRecipes, OwnMaterialsLieOverTheBiomesUnlessTheyWouldHideThem) {
  const auto strongest = [](const std::string& more) {
    const World world = world_of(level_land + "biomes = [{name = 'bog', materials = [{name = 'peat'}]}]\n" + more);
    Scratch scratch;
    return world.palette().name(ground_at(world, std::array{DVec3(0)}, scratch)[0].material);
  };
  EXPECT_EQ(strongest("materials = [{name = 'grass'}]"), "peat");
  EXPECT_EQ(strongest("materials = [{name = 'grass', max_altitude = 100}]"), "grass");
  EXPECT_EQ(strongest("materials = [{name = 'grass', min_altitude = 100}]"), "peat");
  EXPECT_EQ(strongest("materials = [{name = 'grass'}, {name = 'snow'}]"), "snow");
  EXPECT_EQ(
      strongest("materials = [{name = 'grass'}, {name = 'snow'}]\npaint = [{material = 'peat', points = [[0, 0]]}]"),
      "peat");
}

TEST(BiomeRecipes, AnIncludedBiomeIsPlacedAnewAndChangedByName) {
  const std::string text = level_land + "include = ['biome:forest', 'biome:desert']\n";
  for (const std::string more : {"", "[[biomes]]\nname = 'desert'\nshare = 1\n"}) {
    Recipe recipe = must(Recipe::parse(text + more, "r.toml"));
    const Path path = parse_path("biomes.desert.scatter.scrub.min_distance");
    const std::uint64_t before = must(World::compile(recipe)).fingerprint();
    const JoinedRecipe joined = must(JoinedRecipe::of(recipe, {}));
    const Path rule = parse_path("biomes.1.scatter.1");
    EXPECT_EQ(joined.written_path(rule), (Path{{"include", "biome:desert", "biomes", "0", "scatter", "1"}}));
    EXPECT_EQ(joined.joined_path(joined.written_path(rule)), rule);
    must(adopt(recipe, path, {}));
    EXPECT_EQ(must(World::compile(recipe)).fingerprint(), before) << recipe.text();
    must(recipe.set(path, "33"));
    const World world = must(World::compile(recipe));
    EXPECT_EQ(std::ranges::find(world.rules(), "desert/scrub", &ObjectRule::name)->min_distance, 33);
    EXPECT_EQ((*world.settings().biomes)[1].moisture.has_value(), more.empty());
  }
}

TEST(BiomeRecipes, MistakesThatWouldLeaveABiomeOutAreNamed) {
  const auto faults = [](const std::string& more) { return all_text(faults_of(level_land + more)); };
  const std::string library = "include = ['biome:forest', 'biome:swamp']\n";
  const std::string strokes = " = [{points = [[0, 0]], radius = 90}]\n";
  for (const char* slip : {"swmap", "Swamp", "swamps", "swanp"})
    EXPECT_THAT(faults(fmt::format("{}zones.{}{}", library, slip, strokes)), HasSubstr("did you mean 'swamp'?"));
  EXPECT_EQ(faults(library + "zones.swamp" + strokes + "zones.spawn" + strokes), "");
  EXPECT_EQ(faults(library + "zones.swamps" + strokes + "scatter = [{model = 'rock', mask = 'swamps'}]"), "");
  EXPECT_THAT(faults("biomes = [{name = 'heath'}, {name = 'bog'}]"), HasSubstr("the biome 'heath' lies nowhere"));
  EXPECT_EQ(faults("biomes = [{name = 'heath'}, {name = 'bog'}]\nzones.bog" + strokes), "");
  EXPECT_THAT(faults(library + "scatter = [{zone = 'swamp'}]"), HasSubstr("did you mean 'biome:swamp'?"));
  const auto warnings = [](const std::string& more) { return all_text(world_of(level_land + more).warnings()); };
  EXPECT_THAT(warnings("biomes = [{name = 'forest', share = 0.3}]"), HasSubstr(R"(include = ["biome:forest"])"));
  EXPECT_THAT(warnings(library + "biomes = [{name = 'forrest', share = 0.3}]"), HasSubstr("did you mean 'forest'?"));
  // A biome that is only changed stays where it was.
  const World changed = world_of(level_land + library + "biomes = [{name = 'swamp', height_blend = 0.2}]");
  EXPECT_EQ(changed.settings().biomes->at(1).moisture.value_or(Range{}).low, 0.74);
  EXPECT_THAT(faults("include = ['forest']"), HasSubstr("did you mean 'biome:forest'?"));
  EXPECT_THAT(faults("include = ['desert']"), HasSubstr("'preset:desert' or 'biome:desert'"));
}

TEST(BiomeRecipes, RenamingAndUpgradingKeepTheWorld) {
  Recipe recipe = must(Recipe::parse(R"(format = 1
kind = "endless"
height = [{type = "noise"}]
climate.scale = 200
zones.bog = [{points = [[20, 20]]}]
materials = [{name = "grass"}, {name = "snow", mask = "biome:bog", slope = [10, 90]}]
clearings = [{points = [[30, 30]], radius = 12, rules = ["bog/reeds"]}]
)" + two_biomes + "materials = ['peat']\n",
                                     "r.toml"));
  const std::uint64_t before = hash_of(recipe.text());
  must(recipe.upgrade());
  must(recipe.rename(parse_path("biomes.bog"), "fen"));
  must(recipe.rename(parse_path("biomes.fen.scatter.reeds"), "rushes"));
  must(recipe.rename(parse_path("biomes.fen.materials.peat"), "turf"));
  EXPECT_EQ(all_text(faults_of(recipe.text())), "");
  EXPECT_EQ(hash_of(recipe.text()), before) << recipe.text();
}

}  // namespace
}  // namespace knoll::test::biomes
