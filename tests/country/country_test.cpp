#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>
#include <set>

#include "base/exact.hpp"
#include "base/threads.hpp"
#include "country/audit.hpp"
#include "stream/detail.hpp"
#include "stream/streamer.hpp"
#include "support/meshes.hpp"
#include "support/roads.hpp"
#include "support/towns.hpp"
#include "world/edits/edits.hpp"
#include "world/query/queries.hpp"
#include "world/query/roads.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;

const std::string country_hills =
    "format = 2\nspacing = 2\nheight = [{type = 'noise', scale = 1500, amplitude = 45}]\n";
const std::string country_rivers = "erosion = {scale = 2048}\nrivers = {catchment = 0.3, width = 5}\n";
const std::string country_villages = "towns = [{name = 'village', every = 800, radius = 80, min_radius = 55}]\n";
const std::string country_plain = "kind = 'endless'\n" + country_hills;

struct CountryKind {
  const char* name;
  std::string recipe;
  DVec3 centre;
};

std::ostream& operator<<(std::ostream& out, const CountryKind& kind) { return out << kind.name; }

class Countries : public testing::TestWithParam<CountryKind> {};

// The planet's square lies on a corner of its cube.
INSTANTIATE_TEST_SUITE_P(
    Kinds, Countries,
    testing::Values(CountryKind{"endless", country_plain + country_rivers, {3e9, 0, -7e10}},
                    CountryKind{"region",
                                "kind = 'region'\nsize = [2400, 2400]\nrivers = {count = 8}\n" + country_hills,
                                {1200, 0, 1200}},
                    CountryKind{"planet",
                                "kind = 'planet'\nradius = 1300\nworld_scale = 0.5\n" + country_hills + country_rivers,
                                DVec3(650 / std::numbers::sqrt3)}),
    [](const auto& own) { return own.param.name; });

TEST_P(Countries, TownsStandDryAndLevelAndRoadsWithinTheirGradeJoinThem) {
  const World world = world_of(GetParam().recipe + country_villages);
  const double metre = world.scale().to_game(1.0);
  const CountryAudit audit = audit_country(world, GetParam().centre, 2000 * metre, 400 * metre, 12);
  EXPECT_EQ(audit.broken_promises(), 0U) << audit.text();
  ASSERT_GE(audit.towns.size(), 4U) << audit.text();
  EXPECT_EQ(std::set(audit.networks.begin(), audit.networks.end()).size(), 1U) << audit.text();
  EXPECT_GT(audit.bridges, 0U);
  const auto [least, most] = std::ranges::minmax(audit.towns, {}, &SettlementInfo::radius);
  EXPECT_TRUE(least.radius >= 55 * metre && least.radius + 5 * metre < most.radius && most.radius <= 80 * metre);

  // The route is one unbroken line on the roads' meshes, from the streets of one town to those of another.
  const SettlementInfo from = audit.towns[0];
  const SettlementInfo to = must(nearest_settlements(world, from.position, 1e9, 2))[1];
  RoadLine route = must(route_between(world, from.position, to.position));
  ASSERT_FALSE(route.points.empty());
  EXPECT_LT(length(route.points.front() - from.position), metre);
  EXPECT_LT(length(route.points.back() - to.position), metre);
  for (std::size_t i = 1; i < route.points.size(); ++i) {
    ASSERT_LT(length(route.points[i] - route.points[i - 1]), 6 * metre) << i;
    const DVec3 between = mix(route.points[i - 1], route.points[i], 0.37) + DVec3(0.03, 0.02, 0.01) * metre;
    ASSERT_NEAR(road_over(world, between, i % 2 == 0).value_or(-99), 0, 0.4) << i;
  }
}

TEST(Country, ChunksAndRoutesAreTheSameInAnyOrderAndOnAnyThreads) {
  const std::string recipe = country_plain + country_rivers + country_villages;
  const World world = world_of(recipe);
  const std::vector<SettlementInfo> towns = must(nearest_settlements(world, DVec3(0), 1e9, 4));
  const RoadLine route = must(route_between(world, towns[0].position, towns[3].position));
  ASSERT_FALSE(route.points.empty());
  std::vector<ChunkKey> keys;
  keys.reserve(6);
  for (std::size_t i = 0; i < 6; ++i)
    keys.push_back(world.domain().key_at(route.points[i * (route.points.size() - 1) / 5], static_cast<int>(i % 2)));
  const World other = world_of(recipe);
  std::vector<Chunk> chunks(keys.size());
  {
    Threads threads;
    for (std::size_t i = keys.size(); i-- > 0;) threads.start([&, i] { chunks[i] = chunk_of(other, keys[i]); });
  }
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Chunk usual = chunk_of(world, keys[i]);
    EXPECT_FALSE(usual.roads.mesh.positions.empty());
    EXPECT_TRUE(same_bits(usual.ground.positions, chunks[i].ground.positions));
    EXPECT_TRUE(same_bits(usual.roads.mesh.positions, chunks[i].roads.mesh.positions));
    EXPECT_TRUE(same_bits(usual.objects, chunks[i].objects));
  }
  EXPECT_TRUE(same_bits(route.points, must(route_between(other, towns[0].position, towns[3].position)).points));
  EXPECT_EQ(must(nearest_settlements(other, towns[2].position, 10, 9))[0].id, towns[2].id);
}

TEST(Country, NoRouteDoublesBackWhereAHighwayLeavesAStreet) {
  const World world = world_of(country_plain + country_villages);
  const std::vector<SettlementInfo> towns = must(nearest_settlements(world, DVec3(0), 1e9, 9));
  for (const SettlementInfo& town : std::span(towns).subspan(1)) {
    const std::vector<DVec3> points = must(route_between(world, towns[0].position, town.position)).points;
    ASSERT_GT(points.size(), 100U);
    for (std::size_t i = 2; i + 2 < points.size(); ++i)
      ASSERT_GT(dot(unit(points[i] - points[i - 2]), unit(points[i + 2] - points[i])), cos_degrees(135)) << i;
  }
}

TEST(Country, NoCrackOpensWhereACoarserLevelLeavesOutTownsAndHighways) {
  const World world = world_of("kind = 'planet'\nradius = 1200\n" + country_hills + country_villages);
  const SettlementInfo town = must(nearest_settlements(world, {1200, 0, 0}, 1e9, 1))[0];
  std::set<int> levels;
  std::vector<DVec3> corners;
  for (const auto& [key, coarse] : choose_chunks(world, {.eye = town.position, .distance = 1e6, .cell_angle = 1})) {
    const Chunk chunk = chunk_of(world, key);
    levels.insert(key.level);
    add_open_triangles(chunk, chunk.triangles(coarse), corners);
  }
  EXPECT_GE(levels.size(), 4U);
  EXPECT_EQ(unmatched_edges(corners, 3e-3), 0U);
}

TEST(Country, TownsPreferGentleGroundKeepToTheirZoneAndKeepTheirIdsWhenAnotherKindIsAdded) {
  const std::string land = country_plain + "fields.east = [{type = 'gradient', from = [-1, 0], to = [1, 0]}]\n";
  const std::string villages = "[[towns]]\nname = 'village'\nevery = 800\nradius = 60\nzone = 'east'\n";
  const World world = world_of(land + villages);
  const std::vector<SettlementInfo> towns = must(nearest_settlements(world, DVec3(0), 1800, 99));
  ASSERT_GE(towns.size(), 5U);
  const World more = world_of(land + villages + "[[towns]]\nname = 'farm'\nevery = 900\nradius = 45\n");
  const World bare = world_of(land);
  Scratch scratch;
  const auto slope_round = [&](const DVec3& at) {
    const std::array points{at + DVec3(60, 0, 0), at - DVec3(60, 0, 0), at + DVec3(0, 0, 60), at - DVec3(0, 0, 60)};
    const std::vector<GroundPoint> ground = ground_at(bare, points, scratch);
    return length(DVec2(ground[0].altitude - ground[1].altitude, ground[2].altitude - ground[3].altitude));
  };
  DVec2 slopes(0);
  std::size_t kept = 0;
  for (const SettlementInfo& town : towns) {
    EXPECT_GT(town.position.x, -town.radius);
    slopes += DVec2(slope_round(town.position), slope_round(town.position + DVec3(9000, 0, 0)));
    kept += std::ranges::count(must(nearest_settlements(more, town.position, 200, 1)), town.id, &SettlementInfo::id);
  }
  EXPECT_LT(slopes.x, 0.7 * slopes.y);
  EXPECT_EQ(kept, towns.size());
}

TEST(Country, ATownThatDoesNotRepeatJoinsTheNetworkAndOtherThingsKeepClear) {
  const World world = world_of(country_plain + R"(
    towns = [{name = 'capital', position = [0, 0], radius = 110, layout = 'grid'},
             {name = 'village', every = 800, radius = 70, paving = 'asphalt'}]
    roads = [{name = 'old way', points = [[450, -700], [420, 0], [460, 700]]}]
    objects = [{name = 'keep', model = 'castle', position = [-420, 30], pad = true}]
    sites = [{name = 'camp', count = 3, footprint = [10, 10]}]
    scatter = [{name = 'trees', model = 'pine', min_distance = 12}])");
  const CountryAudit audit = audit_country(world, DVec3(0), 1800, 500, 15);
  EXPECT_EQ(audit.broken_promises(), 0U) << audit.text();
  EXPECT_EQ(std::set(audit.networks.begin(), audit.networks.end()).size(), 1U) << audit.text();
  const std::vector<SettlementInfo> towns = must(nearest_settlements(world, DVec3(0), 1e9, 2));
  EXPECT_EQ(towns[0].name, "capital");
  const RoadLine route = must(route_between(world, towns[0].position, towns[1].position));
  ASSERT_FALSE(route.points.empty());
  Scratch scratch;
  for (std::size_t i = 0; i < route.points.size(); i += 5) {
    for (const Object& object : must(objects_in(world, {route.points[i], DVec2(12)}, {}, scratch))) {
      const std::string& rule = world.rules()[object.rule].name;
      const double apart = length(world.domain().anchor(object.position) - world.domain().anchor(route.points[i]));
      EXPECT_GT(apart, rule == "camp" || rule == "keep" ? 8 : 2.5) << rule;
    }
  }
}

Diagnostics country_warnings(const World& world, const GroundRect& area) {
  Scratch scratch;
  return shortfalls_under(world, world.domain().cells_under(world.domain().recipe_area(area)), scratch);
}

const std::string country_flat =
    "format = 2\nkind = 'endless'\nspacing = 2\nheight = [{type = 'constant', value = 9}]\n";

TEST(Country, RoutesUseDrawnRoadsAndTownsThatStandCloseTogetherAreJoinedWithOrWithoutOne) {
  const std::string towns = country_flat + R"(towns = [{name = 'a', position = [0, 0], radius = 80},
    {name = 'b', position = [700, 0], radius = 80}, {name = 'c', position = [0, 220], radius = 80}, {every = 1500, radius = 70}]
    [[roads]]
    points = [[0, 0], [700, 0]]
  )";
  for (const bool is_joined : {false, true}) {
    const World world = world_of(towns + (is_joined ? "[[roads]]\npoints = [[0, 0], [-150, 110], [0, 220]]" : ""));
    const auto metres_to_b = [&](const DVec3& from) {
      const std::vector<DVec3> points = must(route_between(world, from, {700, 0, 0})).points;
      double metres = 0;
      for (std::size_t i = 1; i < points.size(); ++i) metres += length(points[i] - points[i - 1]);
      return metres;
    };
    EXPECT_NEAR(metres_to_b(DVec3(0)), 780, 100);
    EXPECT_NEAR(metres_to_b({0, 0, 220}), 1100, 250);
    EXPECT_EQ(all_text(country_warnings(world, {DVec3(0), DVec2(600)})), "");
  }
}

TEST(Country, AGroupOfTownsThatStandCloseTogetherJoinsTheNetwork) {
  const World world = world_of(country_plain + R"(
    towns = [{name = 'a', position = [0, 0], radius = 80}, {name = 'b', position = [400, 30], radius = 60},
             {name = 'c', position = [190, -40], radius = 70}, {name = 'village', every = 900, radius = 60}])");
  const CountryAudit audit = audit_country(world, {200, 0, 0}, 1600, 500, 15);
  EXPECT_EQ(audit.broken_promises(), 0U) << audit.text();
  EXPECT_GT(audit.towns.size(), 3U);
  EXPECT_EQ(std::set(audit.networks.begin(), audit.networks.end()).size(), 1U) << audit.text();
}

TEST(Country, ARepeatHasTheBuildingsThatFitAndIsReportedIfTheyAreTooFew) {
  const GroundRect area{DVec3(0), DVec2(1600)};
  const World world = world_of(country_flat + "towns = [{every = 800, radius = 60, min_buildings = 90}]");
  EXPECT_THAT(all_text(country_warnings(world, area)), HasSubstr("only 0 of 4 towns"));
  const std::vector<SettlementInfo> towns = must(nearest_settlements(world, DVec3(0), 1200, 1));
  ASSERT_EQ(towns.size(), 1U);
  EXPECT_TRUE(towns[0].buildings > 0 && towns[0].buildings < 90);
  EXPECT_THAT(all_text(country_warnings(world_of(country_flat + "towns = [{every = 800, radius = 22}]"), area)),
              HasSubstr("only 0 of 4 towns"));
}

TEST(Country, DeepCuttingsCutNoTownOff) {
  const World world = world_of(country_flat + "towns = [{every = 800, radius = 60}]\nhighways.max_cut = 100");
  EXPECT_EQ(all_text(country_warnings(world, {DVec3(0), DVec2(1600)})), "");
}

TEST(Country, LanesCrossHighwaysOnTheLevelAndLeaveThemAsTheyWere) {
  const std::string land = country_plain + "towns = [{every = 1200, radius = 60}]\n";
  const World plain = world_of(land);
  const World world = world_of(land + "lanes = {width = 6, detours = false}");
  const std::vector<CellBox> boxes = world.domain().cells_under(world.domain().recipe_area({DVec3(0), DVec2(1500)}));
  Scratch scratch;
  const std::vector<RoadLine> roads = roads_under(world, boxes);
  std::size_t crossings = 0;
  for (const std::vector<DVec3>& lane : lanes_under(world, boxes, scratch)) {
    std::vector<DVec3> shared;
    for (const RoadLine& road : roads) {
      std::ranges::copy_if(road.points, std::back_inserter(shared), [&](const DVec3& point) {
        return std::ranges::any_of(lane, [&](const DVec3& own) { return length(own - point) < 5; });
      });
    }
    if (shared.empty()) continue;
    ++crossings;
    const std::vector<GroundPoint> before = ground_at(plain, shared, scratch);
    const std::vector<GroundPoint> after = ground_at(world, shared, scratch);
    for (std::size_t i = 0; i < shared.size(); ++i) EXPECT_NEAR(after[i].altitude, before[i].altitude, 1e-3);
    for (std::size_t i = 1; i < lane.size(); ++i)
      EXPECT_LT(std::fabs(lane[i].y - lane[i - 1].y), sin_degrees(13) * length(lane[i] - lane[i - 1]));
  }
  EXPECT_GE(crossings, 4U);
}

TEST(Country, TownsKeepToABiome) {
  const World world = world_of(country_flat + R"(towns = [{every = 800, radius = 60, zone = 'biome:dry'}]
    fields.east = [{type = 'gradient', from = [-1, 0], to = [1, 0]}]
    biomes = [{name = 'green'}, {name = 'dry', mask = 'east'}])");
  const std::vector<SettlementInfo> towns = must(nearest_settlements(world, DVec3(0), 1e9, 5));
  ASSERT_EQ(towns.size(), 5U);
  for (const SettlementInfo& town : towns) EXPECT_GT(town.position.x, -town.radius);
}

TEST(Country, ATownBeyondWideWaterIsReportedAsCutOffUntilBridgesMayBeThatLong) {
  const std::string islands = R"(format = 2
    kind = 'region'
    size = [1600, 800]
    spacing = 4
    sea_level = 0
    height = [{type = 'constant', value = -3}]
    finish = [{type = 'sculpt', strokes = [{action = 'flatten', points = [[400, 400]], radius = 330, height = 4, softness = 0.1},
                                           {action = 'flatten', points = [[1200, 400]], radius = 330, height = 4, softness = 0.1}]}]
    towns = [{name = 'isle', every = 800, radius = 70}]
  )";
  for (const bool is_bridged : {false, true}) {
    const World world =
        world_of(islands + fmt::format("highways = {{max_bridge = {}, crossroads = 0}}", is_bridged ? 700 : 40));
    const std::vector<SettlementInfo> towns = must(nearest_settlements(world, DVec3(0), 1e9, 9));
    ASSERT_EQ(towns.size(), 2U);
    EXPECT_EQ(must(route_between(world, towns[0].position, towns[1].position)).points.empty(), !is_bridged);
    const Diagnostics warnings = country_warnings(world, {{800, 0, 400}, {1600, 800}});
    EXPECT_EQ(warnings.size(), is_bridged ? 0U : 2U);
    for (const Diagnostic& warning : warnings) EXPECT_THAT(warning.message, HasSubstr("is cut off by water"));
  }
}

TEST(Country, TheLesserOfTwoGroupsThatWaterPartsIsReportedAsCutOff) {
  const World world = world_of(R"(format = 2
    kind = 'region'
    size = [4000, 800]
    spacing = 4
    sea_level = 0
    height = [{type = 'constant', value = -3}]
    finish = [{type = 'sculpt', strokes = [
      {action = 'flatten', points = [[400, 400], [1200, 400]], radius = 330, height = 4, softness = 0.1},
      {action = 'flatten', points = [[2000, 400], [3600, 400]], radius = 330, height = 4, softness = 0.1}]}]
    towns = [{name = 'isle', every = 800, radius = 70}]
    highways = {max_bridge = 40, crossroads = 0})");
  ASSERT_EQ(must(nearest_settlements(world, DVec3(0), 1e9, 9)).size(), 5U);
  const Diagnostics warnings = country_warnings(world, {{800, 0, 400}, {1600, 800}});
  EXPECT_EQ(warnings.size(), 2U);
  for (const Diagnostic& warning : warnings)
    EXPECT_THAT(warning.message, HasSubstr("is cut off by water, in a group of 2 towns"));
  EXPECT_EQ(all_text(country_warnings(world, {{2800, 0, 400}, {2400, 800}})), "");
}

TEST(Country, AGroupThatItsZoneKeepsFarFromTheRestIsReportedWithThatCause) {
  const World world = world_of(R"(format = 2
    kind = 'region'
    size = [8000, 800]
    spacing = 4
    height = [{type = 'constant', value = 3}]
    zones.realm = [{points = [[400, 400], [1200, 400]], radius = 420}, {points = [[6000, 400], [7600, 400]], radius = 420}]
    towns = [{every = 800, radius = 70, zone = 'realm'}])");
  const Diagnostics warnings = country_warnings(world, {{4000, 0, 400}, {8000, 800}});
  EXPECT_EQ(warnings.size(), 2U);
  EXPECT_THAT(all_text(warnings), HasSubstr("widen the towns' 'zone'"));
}

TEST(Country, TownsThatAreFarApartAreJoinedInLegs) {
  const World world = world_of(country_plain + "towns = [{every = 9000, radius = 60}]\nhighways.crossroads = 0");
  const std::vector<SettlementInfo> towns = must(nearest_settlements(world, DVec3(0), 1e9, 1));
  const SettlementInfo next = must(nearest_settlements(world, towns[0].position, 1e9, 2))[1];
  RoadLine route = must(route_between(world, towns[0].position, next.position));
  ASSERT_GT(route.points.size(), 1300U);
  route.points = {route.points.begin() + 400, route.points.begin() + 700};
  expect_drivable(world, route, 12);
}

TEST(Country, ABuildingThatAGameRemovesStaysGone) {
  const World world = world_of(country_plain + country_villages);
  const SettlementInfo town = must(nearest_settlements(world, DVec3(0), 1e9, 1))[0];
  Scratch scratch;
  const GroundRect area{town.position, DVec2(3 * town.radius)};
  const std::vector<Object> houses = must(objects_in(world, area, {}, scratch));
  ASSERT_EQ(houses.size(), town.buildings);
  const World edited = must(without_object(world, {houses[0].id, houses[0].position}, scratch));
  EXPECT_EQ(must(objects_in(edited, area, {}, scratch)).size(), houses.size() - 1);
}

TEST(Country, AStreamerWithoutThreadsPlansOneThingInAFrame) {
  const World world = world_of(country_plain + country_villages);
  double seconds = 0;
  // Each look at this clock uses up a frame's budget.
  Streamer streamer(world, {.workers = {.threads = 0}, .clock = [&] { return seconds += 1; }});
  const Viewer viewer{.position = {100, 0, 100}, .radius = 100};
  std::uint64_t frames = 0;
  for (; frames == 0 || !streamer.is_settled(); ++frames) {
    ASSERT_LT(frames, 2000U);
    streamer.update({&viewer, 1}, 0.001);
    while (streamer.next()) {
    }
  }
  EXPECT_GT(frames, streamer.stats().made + 4);
}

TEST(Country, WhatCannotRepeatOrIsTooWideIsRefusedWithItsCause) {
  const auto faults = [](const std::string& more) { return all_text(faults_of(country_plain + more)); };
  EXPECT_THAT(faults("towns = [{every = 300}]"), HasSubstr("at least 640"));
  EXPECT_THAT(faults("towns = [{every = 900, position = [0, 0]}]"), HasSubstr("has no 'position'"));
  EXPECT_THAT(faults("towns = [{every = 900, min_radius = 200}]"), HasSubstr("over 'radius'"));
  EXPECT_THAT(all_text(faults_of(endless + "spacing = 9000\nheight = [{type = 'noise'}]\ntowns = [{every = 900}]")),
              HasSubstr("too far apart"));
  EXPECT_THAT(faults("highways.width = 9"), HasSubstr("no town repeats"));
  EXPECT_THAT(all_text(faults_of(
                  "format = 2\nkind = 'volume'\nsize = 99\ndensity = [{type = 'sphere'}]\ntowns = [{every = 900}]")),
              HasSubstr("towns repeat on heights"));
  const World world = world_of(country_plain + country_villages);
  EXPECT_THAT(all_text(route_between(world, DVec3(0), {1e6, 0, 0}).error()), HasSubstr("at most 56000 m apart"));
  Scratch scratch;
  EXPECT_FALSE(objects_in(world, {DVec3(0), DVec2(1e5)}, {}, scratch));
}

TEST(Country, ADraftsDistantChunksWaitForNoRoad) {
  const Recipe recipe = must(Recipe::parse(country_plain + country_rivers + country_villages, "r.toml"));
  for (const bool is_draft : {false, true}) {
    const World world = must(World::compile(recipe, {}, {.is_draft = is_draft}));
    EXPECT_EQ(chunk_of(world, world.domain().key_at({}, 3)).roads.mesh.indices.empty(), is_draft);
  }
}

}  // namespace
}  // namespace knoll::test
