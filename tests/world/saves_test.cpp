// A player's save through patches, corrections and a long game.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>

#include "recipe/literal.hpp"
#include "support/system.hpp"
#include "support/volumes.hpp"
#include "world/edits/digging.hpp"
#include "world/edits/edits.hpp"
#include "world/edits/site_requests.hpp"
#include "world/persist/edit_log.hpp"
#include "world/persist/pack.hpp"
#include "world/query/cells.hpp"
#include "world/query/queries.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;

const std::string quarry = volume + R"(size = [64, 64, 64]
density = [{type = "ellipsoid", size = [56, 56, 56]}]
materials = [{name = "rock"}, {name = "dirt", mask = 0}]
scatter = [{name = "stones", min_distance = 5, density = 0.9, scale = [1, 1]}]
)";
const std::string front = endless + R"(spacing = 2
height = [{type = "noise", scale = 180, octaves = 3, amplitude = 22}]
sites = [{name = "post", count = 0}]
scatter = [{name = "trees", density = 0.9, scale = [1, 1]}]
)";

World patched(const std::string& text, const std::vector<std::pair<std::string, std::string>>& values) {
  Recipe recipe = must(Recipe::parse(text, ""));
  for (const auto& [path, value] : values) must(recipe.set(parse_path(path), value));
  return must(World::compile(recipe));
}

std::vector<Object> objects_around(const World& world, const DVec3& place, double side, const std::string& rule) {
  const auto index = std::ranges::find(world.rules(), rule, &ObjectRule::name) - world.rules().begin();
  Scratch scratch;
  return must(objects_in(world, {place, DVec2(side)}, static_cast<std::size_t>(index), scratch));
}

World without(const World& world, const Object& object) {
  Scratch scratch;
  return must(without_object(world, {object.id, object.position}, scratch));
}

SitesAdded with_posts(const World& world, const DVec3& place, double side, std::size_t count) {
  Scratch scratch;
  return must(with_sites(world, {"post", {place, DVec2(side)}, count}, scratch));
}

World dug_with(const World& world, const Brush& brush) {
  Scratch scratch;
  return must(with_brush(world, brush, scratch)).world;
}

RayHit hit_from_above(const World& world, double x) {
  Scratch scratch;
  return must(cast_ray(world, {x, 31, 0}, {0, -1, 0}, 99, scratch)).value();
}

TEST(Saves, ADigOutlivesEveryPatchThatLeavesItsGroundAlone) {
  const World played = dug_with(world_of(quarry), ball({0, 28, 0}, 5));
  const std::string log = edit_log_of(played);
  for (const auto& patch : std::vector<std::pair<std::string, std::string>>{
           {"scatter", "[{name = 'stones'}, {name = 'new', mute = true}, {name = 'newer'}]"},
           {"scatter.0.scale", "[2, 3]"},
           {"scatter.0.density", "0.2"},
           {"materials.0.tint", R"("#ff0000")"},
           {"volume.strokes", "[{position = [0, -28, 0], radius = 4}]"},
           {"density",
            "[{type = 'ellipsoid', size = [56, 56, 56]}, {type = 'box', size = [6, 6, 6], "
            "position = [0, -28, 0], smoothness = 1}]"}}) {
    Diagnostics warnings;
    const World loaded = must(with_edit_log(patched(quarry, {patch}), log, &warnings));
    EXPECT_NEAR(hit_from_above(loaded, 0).ground.position.y, 23, 0.1) << patch.second;
    EXPECT_EQ(all_text(warnings), "");
    EXPECT_EQ(*loaded.history().in_order().at(0), *played.history().in_order()[0]);
  }
}

TEST(Saves, ALogIsRefusedForDamageOrAnotherKindSeedOrGroundAndSaysWhich) {
  const std::string log = edit_log_of(dug_with(world_of(quarry), ball({0, 28, 0}, 5)));
  const auto refusal = [&](const World& world) { return all_text(with_edit_log(world, log).error()); };
  EXPECT_THAT(refusal(world_of(front)), HasSubstr("another kind"));
  EXPECT_THAT(refusal(patched(quarry, {{"seed", "9"}})), HasSubstr("another seed"));
  EXPECT_THAT(refusal(patched(quarry, {{"density.0.size", "[56, 52, 56]"}})),
              HasSubstr("under its edit at (0, 28, 0)"));
  const World world = world_of(quarry);
  for (std::size_t i = 0; i < log.size(); ++i) {
    std::string damaged = log;
    damaged[i] ^= 4;
    ASSERT_FALSE(with_edit_log(world, damaged));
  }
}

TEST(Saves, AFillKeepsItsMaterialWhenAPatchMovesItAndStillFillsWhenItIsGone) {
  const std::string log = edit_log_of(dug_with(world_of(quarry), ball({0, 27, 0}, 3, Brush::Action::fill, 1)));
  const World moved =
      patched(quarry, {{"materials", "[{name = 'rock'}, {name = 'snow', mask = 0}, {name = 'dirt', mask = 0}]"}});
  EXPECT_EQ(hit_from_above(must(with_edit_log(moved, log)), 0).ground.material, 2U);
  Diagnostics warnings;
  const World bare = must(with_edit_log(patched(quarry, {{"materials", "[{name = 'rock'}]"}}), log, &warnings));
  EXPECT_NEAR(hit_from_above(bare, 0).ground.position.y, 30, 0.1);
  EXPECT_THAT(all_text(warnings), HasSubstr("'dirt' is gone"));
  EXPECT_EQ(hit_from_above(must(with_edit_log(moved, edit_log_of(bare))), 0).ground.material, 2U);
}

TEST(Saves, SitesStayWhereTheyWereGrantedThroughAPatch) {
  const SitesAdded played = with_posts(world_of(front), {100, 0, 100}, 120, 8);
  for (const auto& patch : std::vector<std::pair<std::string, std::string>>{
           {"lanes.width", "12"},
           {"sites", "[{name = 'camp', count = 9}, {name = 'post', count = 0, min_distance = 70}]"},
           {"spacing", "1.5"},
           {"height",
            "[{type = 'noise', scale = 180, octaves = 3, amplitude = 22}, {type = 'sculpt', "
            "strokes = [{points = [[900, 0]], radius = 99, height = 40}]}]"}}) {
    const World loaded = must(with_edit_log(patched(front, {patch}), edit_log_of(played.world)));
    const std::vector<Object> sites = objects_around(loaded, {100, 0, 100}, 120, "post");
    ASSERT_EQ(sites.size(), 8U) << patch.first;
    for (const Object& site : played.sites) {
      const auto same = std::ranges::find(sites, site.id, &Object::id);
      ASSERT_NE(same, sites.end());
      EXPECT_LT(length((same->position - site.position) * DVec3(1, 0, 1)), 1e-9);
    }
  }
}

TEST(Saves, AnEditWhoseTargetIsGoneIsReportedAndWorksAgainWhenThatIsBack) {
  const World fresh = world_of(front);
  const Object tree = objects_around(fresh, DVec3(0), 40, "trees").at(0);
  const World played = with_posts(without(fresh, tree), {100, 0, 100}, 50, 2).world;
  Diagnostics warnings;
  const World bare = must(with_edit_log(patched(front, {{"scatter.0.density", "0"}, {"sites.0.name", "'tower'"}}),
                                        edit_log_of(played), &warnings));
  ASSERT_EQ(warnings.size(), 2U);
  EXPECT_THAT(warnings[0].message, HasSubstr("edit 1 of the log is kept"));
  EXPECT_THAT(warnings[1].message, HasSubstr("no site rule named 'post'"));
  const World again = must(with_edit_log(fresh, edit_log_of(bare), &warnings));
  EXPECT_EQ(all_text(warnings), "");
  EXPECT_EQ(std::ranges::count(objects_around(again, DVec3(0), 40, "trees"), tree.id, &Object::id), 0);
  EXPECT_EQ(objects_around(again, {100, 0, 100}, 50, "post").size(), 2U);
}

/// The release removed three trees, got a site and removed it, was refused another there, and got two more.
TEST(Saves, ALogOfTheReleaseLoadsWholeInACorrectedAndPatchedWorld) {
  const std::string recipe = contents(source_path("tests/compat/format-1/waves.toml"));
  const std::string log = contents(source_path("tests/compat/format-1/waves.edits"));
  ASSERT_NE(hash_of(recipe), 0x2BEB63B5EF66389FU) << "the hash that the release gave";
  const World world = patched(recipe, {{"scatter", "[{name = 'trees', model = 'pine'}, {name = 'new'}]"}});
  Diagnostics warnings;
  const World loaded = must(with_edit_log(world, log, &warnings));
  EXPECT_EQ(all_text(warnings), "");
  for (const World& each : {loaded, must(with_edit_log(world, edit_log_of(loaded)))}) {
    std::set<std::string> sites;
    for (const Object& site : objects_around(each, {100, 0, 100}, 600, "post"))
      sites.insert(
          fmt::format("{:x} {:.3f} {:.3f} {:.3f}", site.id, site.position.x, site.position.y, site.position.z));
    EXPECT_THAT(
        sites, testing::ElementsAre("2d63fb23bbd054a3 247.270 -2.856 86.215", "fc14af74f0913463 267.509 0.090 82.747"));
    for (const double x : {-900, -400, 100})
      EXPECT_EQ(objects_around(each, {x, 0, 300}, 40, "trees").size() + 1,
                objects_around(world, {x, 0, 300}, 40, "trees").size());
  }
  EXPECT_THAT(all_text(with_edit_log(world_of(quarry), log).error()), HasSubstr("another kind"));
}

TEST(Saves, ALogOfTheReleaseIsRefusedOnOtherGroundAndNeverTiedToAWorldThatMayBeWrong) {
  const fs::path frozen = source_path("tests/compat/format-1");
  for (const std::string name : {"volume", "tiles", "planet"}) {
    const std::string log = contents(frozen / (name + ".edits"));
    const Unpacked pack = must(unpack(contents(frozen / (name + ".knoll")), name));
    const auto load_with = [&](const char* path, const char* value) {
      Recipe recipe = pack.recipe;
      must(recipe.set(parse_path(path), value));
      return with_edit_log(must(World::compile(recipe, pack.loader)), log);
    };
    EXPECT_FALSE(load_with("seed", "999")) << name;
    EXPECT_TRUE(load_with(name == "tiles" ? "tiles.objects.0.density" : "scatter", name == "tiles" ? "0" : "[]"))
        << name;
  }

  const std::string recipe = contents(frozen / "waves.toml");
  Diagnostics warnings;
  const World astray =
      must(with_edit_log(patched(recipe, {{"seed", "2"}}), contents(frozen / "waves.edits"), &warnings));
  EXPECT_THAT(all_text(warnings), HasSubstr("nothing in it shows that it is of this world"));
  const World home = must(with_edit_log(world_of(recipe), edit_log_of(astray), &warnings));
  EXPECT_EQ(all_text(warnings), "");
  EXPECT_EQ(objects_around(home, {267.5, 0, 82.7}, 1, "post").size(), 1U);
}

TEST(Saves, APatchsSitesGiveWayToSavedOnesAndATownOnThemIsReported) {
  const SitesAdded played = with_posts(world_of(front), {128, 0, 128}, 200, 12);
  const World camped =
      patched(front, {{"sites", "[{name = 'post', count = 0}, {name = 'camp', count = 14, footprint = [24, 24]}]"}});
  Diagnostics warnings;
  const World loaded = must(with_edit_log(camped, edit_log_of(played.world), &warnings));
  EXPECT_EQ(all_text(warnings), "");
  Scratch scratch;
  for (const World& world : {loaded, must(with_edit_log(camped, edit_log_of(loaded)))}) {
    const std::vector<Object> camps = objects_around(world, {128, 0, 128}, 256, "camp");
    EXPECT_LT(camps.size(), 14U);
    for (const Object& post : played.sites) {
      for (const Object& camp : camps) EXPECT_GT(length(camp.position - post.position), 20);
      EXPECT_NEAR(ground_at(world, std::array{post.position + DVec3(2, 0, 2)}, scratch)[0].altitude, post.position.y,
                  1e-4);
    }
  }
  must(with_edit_log(patched(front, {{"towns", "[{position = [128, 128], radius = 70}]"}}), edit_log_of(played.world),
                     &warnings));
  EXPECT_THAT(all_text(warnings), HasSubstr("where there now is a lane, a town or water"));
}

TEST(Saves, ARemovedSiteFreesItsGroundAndARequestThatPlacesNothingIsNotLogged) {
  const DVec3 place(40, 0, 70);
  World world = world_of(front);
  std::set<std::uint64_t> ids;
  Scratch scratch;
  for (std::size_t wave = 0; wave < 20; ++wave) {
    const SitesAdded added = with_posts(world, place, 16, 1);
    ASSERT_EQ(added.sites.size(), 1U) << wave;
    const Object& site = added.sites[0];
    EXPECT_TRUE(ids.insert(site.id).second);
    const std::array corners{site.position + DVec3(2, 0, 2), site.position - DVec3(2, 0, 2),
                             site.position + DVec3(2, 0, -2)};
    for (const GroundPoint& point : ground_at(added.world, corners, scratch))
      ASSERT_NEAR(point.altitude, site.position.y, 1e-4) << "an old pad is in the way";
    const SitesAdded refused = with_posts(added.world, place, 16, 1);
    EXPECT_TRUE(refused.sites.empty());
    EXPECT_EQ(refused.world.history().size(), 2 * wave + 1);
    world = without(refused.world, site);
  }
  const World loaded = must(with_edit_log(world_of(front), edit_log_of(world)));
  EXPECT_EQ(chunk_of(loaded, {}).heights.values, chunk_of(world, {}).heights.values);
}

using Play = std::function<World(const World&)>;

/// Edits of each sort that a world takes, around one place.
Play play_at(const DVec3& place, Random seed) {
  return [=](const World& start) {
    World world = start;
    const double scale = world.settings().world_scale;
    if (world.abilities().has_voxels) {
      world = dug_with(world, ball(place, seed.between(2, 4) * scale));
      world = dug_with(world, ball(place, 1.5 * scale, Brush::Action::fill, 1));
    } else {
      const SitesAdded added = with_posts(world, place, 70 * scale, 3);
      EXPECT_FALSE(added.sites.empty());
      world = with_posts(without(added.world, added.sites.at(0)), place, 70 * scale, 3).world;
    }
    for (std::int64_t column = 0; world.abilities().has_cells && column < 8; ++column) {
      const DVec3 cell = place / cell_size_of(world);
      world = with_clearing(world, {std::llround(cell.x) + column, std::llround(cell.z)}).value_or(world);
    }
    const std::vector<Object> near =
        objects_around(world, place, (world.abilities().has_voxels ? 24 : 90) * scale, world.rules()[0].name);
    return without(world,
                   std::ranges::min(near, {}, [&](const Object& object) { return length(object.position - place); }));
  };
}

TEST(Saves, EditsThatDoNotTouchGiveTheSameWorldInEitherOrderAndAfterLoading) {
  const std::string rest = front.substr(endless.size());
  const std::vector<std::tuple<std::string, DVec3, DVec3>> cases{
      {front + "lanes.width = 6", {60, 0, 60}, {9000, 0, 60}},
      {front, {0, 0, 0}, {130, 0, 0}},
      {planet + "radius = 300\n" + rest, {300, 0, 0}, {0, 30, 298}},
      {"format = 2\nkind = 'tiles'\ntiles = {tile_size = 16, objects = [{name = 'wood'}]}\n" + rest,
       {0, 0, 0},
       {200, 0, 0}},
      {quarry, {0, 28, 0}, {28, 0, 0}}};
  for (std::uint64_t seed = 0; seed < 2 * cases.size(); ++seed) {
    const auto& [recipe, one, other] = cases[seed % cases.size()];
    const double scale = seed < cases.size() ? 1 : 0.3;
    const World world = patched(recipe, {{"seed", std::to_string(seed)}, {"world_scale", std::to_string(scale)}});
    const Play first = play_at(one * scale, Random{seed}.with(1));
    const Play second = play_at(other * scale, Random{seed}.with(2));
    const World forward = second(first(world));
    const World backward = first(second(world));
    const World loaded = must(with_edit_log(world, edit_log_of(backward)));
    std::map<std::uint64_t, DVec3> places;
    for (const DVec3& place : {one, other}) {
      const Chunk expected = chunk_of(forward, world.domain().key_at(place * scale, 1));
      for (const Object& object : expected.objects)
        EXPECT_EQ(places.try_emplace(object.id, object.position).first->second, object.position)
            << "one id, one object";
      for (const World* same : {&backward, &loaded}) {
        const Chunk chunk = chunk_of(*same, expected.key);
        EXPECT_TRUE(same_bits(chunk.ground.positions, expected.ground.positions)) << seed;
        EXPECT_TRUE(same_bits(chunk.objects, expected.objects)) << seed;
        EXPECT_EQ(chunk.paint.weights, expected.paint.weights) << seed;
      }
    }
  }
}

TEST(Fingerprint, ChangesWithAHillAnywhereAndWithOnePixelButNotWithTheWayARecipeIsWritten) {
  const std::string plain = endless + "[[height]]\ntype = 'noise'\n[[height]]\ntype = 'sculpt'\n";
  std::set<std::uint64_t> seen{world_of(plain).fingerprint()};
  for (int place = 0; place < 12; ++place)
    seen.insert(
        world_of(plain + fmt::format("strokes = [{{points = [[{}, 7]], height = 40}}]", 977 * place)).fingerprint());
  EXPECT_EQ(seen.size(), 13U);
  EXPECT_EQ(world_of(plain + "mask = 1.0  # As by default.\n[look]\nexposure = 1").fingerprint(),
            world_of(plain).fingerprint());

  const auto with_pixel = [](float height, bool is_draft) {
    const Loader loader{.raster = [height](const std::string&, const RasterHints&) -> Result<SharedRaster> {
      Grid<float> samples(40, 40);
      samples.at(31, 17) = height;
      return std::make_shared<const Raster>(Raster{.samples = samples, .is_metres = true});
    }};
    const Recipe recipe = must(Recipe::parse(endless + "height = [{type = 'image', file = 'a.tif'}]", ""));
    return must(World::compile(recipe, loader, {.is_draft = is_draft})).fingerprint();
  };
  EXPECT_NE(with_pixel(1, false), with_pixel(2, false));
  EXPECT_EQ(with_pixel(1, false), with_pixel(1, true));
}

}  // namespace
}  // namespace knoll::test
