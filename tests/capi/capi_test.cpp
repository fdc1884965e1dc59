// Uses the shared library through its public headers alone.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <cfenv>
#include <clocale>
#include <cmath>
#include <cstring>
#include <knoll/knoll.hpp>
#include <locale>
#include <numeric>
#include <span>
#include <thread>

#include "base/threads.hpp"
#include "capi/calls.hpp"
#include "support/system.hpp"

namespace knoll::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(CApi, StructsOfANewerHeaderWork) {
  struct Newer {
    knoll_viewer known;
    double later;
  };
  std::array<Newer, 2> viewers{};
  for (Newer& newer : viewers) {
    newer.later = 7;
    check(knoll_viewer_init(&newer.known, sizeof newer));
    EXPECT_EQ(newer.later, 0);
  }
  Streamer streamer(world_from(coast));
  streamer.update(&viewers[0].known, 2, 0);
  viewers[1].later = 1;
  EXPECT_THAT(refusal([&] { streamer.update(&viewers[0].known, 2, 0); }), HasSubstr("newer Knoll"));
}

TEST(CApi, DiagnosticsGiveEveryFaultAndItsPlace) {
  const Recipe recipe = Recipe::load(start + "[[height]]\ntype = 'noise'\noctavs = 3\nscale = -1\n", "île.toml");
  auto* world = reinterpret_cast<knoll_world*>(static_cast<knoll_recipe*>(recipe));
  EXPECT_EQ(knoll_world_create(recipe, nullptr, &world), KNOLL_ERROR_DATA);
  EXPECT_EQ(world, nullptr);
  auto fault = filled_by<knoll_diagnostic>(knoll_diagnostic_at, 0U);
  EXPECT_EQ(std::tuple(std::string(fault.file), fault.line, fault.column, std::string(fault.path), fault.is_warning),
            std::tuple("île.toml", 5U, 1U, "height.0.octavs", 0U));
  EXPECT_THAT(fault.hint, HasSubstr("did you mean 'octaves'"));
  EXPECT_EQ(knoll_diagnostic_at(2, &fault, sizeof fault), KNOLL_NONE);
  EXPECT_THAT(knoll_message(), HasSubstr("\nîle.toml:6:9: error:"));

  const Recipe with_file = Recipe::load(start + "height = [{type = 'image', file = 'alps.png'}]");
  EXPECT_EQ(knoll_world_create(with_file, nullptr, &world), KNOLL_ERROR_DATA);
  EXPECT_THAT(knoll_message(), HasSubstr("knoll pack"));
}

TEST(CApi, RecipesAreEditedByPathAndHashAsOnTheCommandLine) {
  Recipe recipe = Recipe::preset("alpine");
  recipe.set("seed", 1e17);
  recipe.set("height.0.octaves", 3);
  check(knoll_recipe_insert(recipe, "height", 1, "terrace"));
  check(knoll_recipe_rename(recipe, "height.1", "steps"));
  check(knoll_recipe_move(recipe, "height", 1, 2));
  EXPECT_THAT(recipe.text(), HasSubstr("\"terrace\""));
  check(knoll_recipe_remove(recipe, "height.steps"));
  const auto printed = [](const std::string& flag) {
    return std::stoull(Folder().knoll("hash alpine --seed 100000000000000000 --set height.0.octaves=3" + flag).out,
                       nullptr, 16);
  };
  EXPECT_EQ(World(recipe).hash(), printed(""));
  EXPECT_EQ(World(recipe).fingerprint(), printed(" --fingerprint"));
}

TEST(CApi, SettingsAreReadByPath) {
  const World world =
      world_from(coast + "world_scale = 2\nlook = {sun_color = '#ff0033', haze_distance = 50, quality = 'mobile'}");
  const auto numbers = [&](const char* path, std::size_t count = 1) {
    std::vector<double> values(count);
    return check(knoll_world_setting(world, path, values.data(), count)) ? values : std::vector<double>();
  };
  EXPECT_THAT(numbers("look.sun_color", 3), ElementsAre(1, 0, 0.2));
  EXPECT_THAT(numbers("look.haze_distance"), ElementsAre(100));
  EXPECT_THAT(numbers("look.quality"), ElementsAre(1));
  EXPECT_THAT(numbers("look.shadows"), ElementsAre(1));
  EXPECT_THAT(numbers("materials.sand.texture_scale"), ElementsAre(2.5));
  EXPECT_THAT(numbers("materials.1.min_altitude"), ElementsAre(3));
  EXPECT_THAT(numbers("height.0.octaves"), ElementsAre(3));
  EXPECT_THAT(numbers("lanes.width"), ElementsAre());
  EXPECT_THAT(refusal([&] { return numbers("look.sun_colour"); }), HasSubstr("did you mean 'sun_color'"));
  EXPECT_THAT(refusal([&] { return numbers("look.sun_color"); }), HasSubstr("must be 3"));
  for (const char* path : {"", "look", "materials.2.min_altitude", "spacing.x", "fields.none.0", "materials.0.name"})
    EXPECT_NE(refusal([&] { return numbers(path); }), "no error") << path;
}

/// Twice the area that a mesh covers as seen from above, by its winding.
double doubled_area(const knoll_mesh& mesh) {
  double sum = 0;
  for (std::size_t i = 0; i < mesh.index_count; i += 3) {
    const auto at = [&](std::size_t corner, std::size_t axis) -> double {
      EXPECT_LT(mesh.indices[i + corner], mesh.vertex_count);
      return mesh.positions[std::size_t{3} * mesh.indices[i + corner] + axis];
    };
    sum += (at(1, 2) - at(0, 2)) * (at(2, 0) - at(0, 0)) - (at(1, 0) - at(0, 0)) * (at(2, 2) - at(0, 2));
  }
  return sum;
}

TEST(CApi, GivesAllThatAnEngineDraws) {
  const World world = world_from(coast);
  const knoll_world_info info = world.info();
  EXPECT_EQ(std::tuple(std::string(info.kind), info.has_sea, info.sea_level, info.material_count, info.rule_count),
            std::tuple("endless", 1U, -2.5, 2U, 2U));
  const knoll_material sand = world.material(0);
  EXPECT_EQ(std::tuple(std::string(sand.name), sand.texture_scale, sand.normal.channels), std::tuple("sand", 2.5, 3U));
  EXPECT_GT(sand.color.pixels[0], sand.color.pixels[2]) << "sand is yellow";
  EXPECT_THAT(world.rule(1).footprint, ElementsAre(4, 6));
  const knoll_rule trees = world.rule(0);
  EXPECT_STREQ(trees.model, "pine");
  EXPECT_LT(world.model_part(0, trees.part_count).index_count, world.model_part(0, 0).index_count);

  const Chunk chunk = *world.chunk({-1, 0, 130}, 1);
  const knoll_chunk_info about = chunk.info();
  EXPECT_THAT(about.key, ElementsAre(-1, 0, 1));
  const std::vector<knoll_object> objects = world.objects({{-64, 0, 192}, {128, 128}}, "trees");
  EXPECT_GT(objects.size(), 10U);
  EXPECT_EQ(about.object_count, objects.size());
  const knoll_mesh plain = chunk.mesh();
  const std::vector<std::uint32_t> fixed(plain.indices, plain.indices + plain.fixed_index_count);
  for (const std::uint32_t seams : {0U, 5U, 15U}) {
    const knoll_mesh ground = chunk.mesh(KNOLL_MESH_GROUND, seams);
    EXPECT_EQ(doubled_area(chunk.mesh(KNOLL_MESH_SEA, seams)), 2 * 128 * 128);
    EXPECT_EQ(doubled_area(ground), 2 * 128 * 128);
    EXPECT_EQ(ground.index_count, 3U * (2 * 64 * 64 - 32 * static_cast<unsigned>(std::popcount(seams))));
    EXPECT_TRUE(std::equal(fixed.begin(), fixed.end(), ground.indices));
  }
  for (std::size_t i = 0; i < plain.vertex_count; i += 97) {
    const float* const place = plain.positions + 3 * i;
    const knoll_ground ground = world.ground({about.origin[0] + place[0], 0, about.origin[2] + place[2]});
    EXPECT_NEAR(ground.altitude, about.origin[1] + place[1], 1e-4);
    EXPECT_EQ(plain.altitudes[i], world.sample("height", {ground.position[0], 0, ground.position[2]}));
    EXPECT_EQ(std::accumulate(plain.weights + 4 * i, plain.weights + 4 * i + plain.weight_stride, 0), 255);
  }
  EXPECT_EQ(chunk.mesh(KNOLL_MESH_WATER).positions, nullptr);
  EXPECT_LT(world.chunk({-1, 0, 130}, 0, 0.5)->mesh().index_count, plain.index_count / 2);
}

TEST(CApi, AChunksBallHoldsItsSeaFarAboveTheGround) {
  const Chunk chunk = *world_from(start + "sea_level = 300\nheight = [{type = 'constant'}]").chunk({5, 0, 5});
  const knoll_chunk_info info = chunk.info();
  EXPECT_NEAR(info.radius, std::hypot(32, 32, 300 - info.center[1]), 1e-3);
}

TEST(CApi, AGameAsksForSitesAndSavesThem) {
  World world = world_from(coast);
  const knoll_area area{{500, 0, -900}, {90, 90}};
  const std::vector<knoll_object> sites = world.request_sites("post", area, 500);
  ASSERT_GT(sites.size(), 3U);
  EXPECT_THAT(knoll_message(), HasSubstr("warning: only " + std::to_string(sites.size()) + " of 500"));
  const Point place{sites[0].position[0] + 1.9, 0, sites[0].position[2] - 2.9};
  World other = world_from(coast);
  EXPECT_NE(other.ground(place).altitude, sites[0].position[1]);
  other.load_edits(world.save_edits());
  EXPECT_NEAR(other.ground(place).altitude, sites[0].position[1], 1e-5);
  EXPECT_EQ(knoll_world_load_edits(other, "junk", 4), KNOLL_ERROR_DATA);
  EXPECT_EQ(other.objects(area, "post").size(), sites.size());
}

TEST(CApi, ARegionIsMadeOnTheHostsJobsAndHasRivers) {
  const Recipe recipe = Recipe::load(
      "format = 1\nkind = 'region'\nsize = [1024, 1024]\nspacing = 4\nsea_level = 0\nerosion.strength = 1\n"
      "rivers = {count = 3, width = 24}\n"
      "height = [{type = 'noise', scale = 500, amplitude = 30}, {type = 'constant', value = 50}, {type = 'falloff'}]");
  struct Host {
    std::vector<knoll_job*> late;
    knoll::Threads threads;
    int reports_left = 1 << 30;
  } host;
  knoll_world_options options = world_options();
  options.threads = 3;
  options.user = &host;
  options.submit = [](void* user, knoll_job* job) {
    Host& own = *static_cast<Host*>(user);
    if (own.threads.size() > own.late.size()) return own.late.push_back(job);
    own.threads.start([job] { knoll_job_run(job); });
  };
  options.progress = [](void* user, const char*, double) {
    return static_cast<Host*>(user)->reports_left-- > 0 ? 1 : 0;
  };
  const World world(recipe, options);
  EXPECT_EQ(world.hash(), World(recipe).hash());
  EXPECT_FALSE(host.late.empty());

  const std::vector<knoll_water_point> waters = world.waters();
  ASSERT_FALSE(waters.empty());
  const knoll_water_point& river =
      waters[static_cast<std::size_t>(std::ranges::count(waters, 0U, &knoll_water_point::body)) / 2];
  const Point place{river.position[0], 0, river.position[2]};
  EXPECT_GT(world.ground(place).water_depth, 0);
  EXPECT_GT(world.chunk(place)->mesh(KNOLL_MESH_WATER).index_count, 0U);
  EXPECT_FALSE(world.chunk({2 * world.info().size[0] + 999, 0, 1}));

  host.reports_left = 1;
  knoll_world* none = nullptr;
  EXPECT_EQ(knoll_world_create(recipe, &options, &none), KNOLL_ERROR_CANCELLED);
  for (knoll_job* job : host.late) EXPECT_EQ(knoll_job_run(job), KNOLL_OK);
}

/// Everything that a short game reads and writes, as bytes.
std::string transcript() {
  Recipe recipe = Recipe::load(coast);
  recipe.set("height.0.amplitude", 1234.5);
  recipe.set("materials.rock.min_altitude", "12.5%");
  World world(recipe);
  const std::vector<knoll_object> sites = world.request_sites("post", {{0.1, 0, 2000.3}, {900.5, 900.5}}, 2);
  const knoll_ground ground = world.ground({0.1, 0, 0.7});
  return recipe.text() + world.save_edits() + std::string(reinterpret_cast<const char*>(&ground), sizeof ground) +
         std::string(reinterpret_cast<const char*>(sites.data()), sites.size() * sizeof sites[0]) +
         refusal([&] { return world.objects({{}, {1.5, 123456.5}}); });
}

TEST(CApi, TheHostsRoundingModeChangesNothingAndIsKept) {
  const std::string usual = transcript();
  std::fesetround(FE_UPWARD);
  const std::string rounded_up = transcript();
  const volatile float one = 1;
  const volatile float sum = one + 1e-20F;
  std::fesetround(FE_TONEAREST);
  EXPECT_GT(sum, 1.0F);
  EXPECT_EQ(rounded_up, usual);
}

TEST(CApi, AGermanLocaleChangesNoByte) {
  const Folder folder;
  const Outcome made = folder.run("localedef -i de_DE -f ISO-8859-1 ./de_DE");
  ASSERT_EQ(made.code, 0) << made.err;
  const std::string usual = transcript();
  setenv("LOCPATH", (folder / ".").c_str(), 1);
  const std::locale before = std::locale::global(std::locale("de_DE"));
  const std::string half = std::to_string(0.5);
  const std::string german = transcript();
  std::locale::global(before);
  unsetenv("LOCPATH");
  EXPECT_EQ(half, "0,500000");
  EXPECT_EQ(german, usual);

  for (const std::string name : {"C", "de_DE"})
    ASSERT_EQ(folder
                  .run(fmt::format(
                      "LOCPATH=$PWD LC_ALL={0} {1} bake desert --area 0.5,0,64.5,64 --only height,objects -o out/{0}",
                      name, program("knoll")))
                  .code,
              0);
  EXPECT_EQ(folder.run("diff -r out/C out/de_DE").code, 0);
}

}  // namespace
}  // namespace knoll::test
