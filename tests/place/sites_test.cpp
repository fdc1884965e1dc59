#include "place/planned.hpp"

namespace knoll::test::planned {
namespace {

TEST(Sites, EachSquareGetsItsCountOnAnyGround) {
  for (const char* amplitude : {"0", "22", "300"}) {
    const World world = world_of(endless + "height = [{type = 'noise', scale = 180, amplitude = " + amplitude +
                                 "}]\nsites = [{count = 12, min_distance = 32}]");
    const std::vector<Object> sites = objects_of(world, 0);
    std::map<std::pair<std::int64_t, std::int64_t>, int> counts;
    for (const Object& site : sites)
      ++counts[{floor_to_int(site.position.x / 256), floor_to_int(site.position.z / 256)}];
    EXPECT_EQ(counts.size(), 16U);
    EXPECT_THAT(counts, testing::Each(testing::Pair(testing::_, 12))) << amplitude;
    EXPECT_GE(least_level_distance(sites), 32);
  }
}

TEST(Sites, PadsAreLevelInTheFinestMeshOnPlanesAndPlanets) {
  const std::string rest = hills + "lanes.width = 5\nsites = [{count = 9, footprint = [9, 5], turn = [0, 360]}]";
  for (const std::string& start : {endless, endless + "spacing = 2.5\nworld_scale = 3\n", globe}) {
    const World world = world_of(start + rest);
    const double scale = world.settings().world_scale;
    const std::vector<Object> sites = objects_of(world, 0, {{400, 380, 390}, DVec2(330 * scale)});
    ASSERT_GE(sites.size(), 6U);
    std::vector<DVec3> points;
    for (const Object& site : sites) {
      EXPECT_NEAR(dot(rotated({0, 1, 0}, site.rotation), world.domain().compass(site.position).up), 1, 1e-6);
      std::ranges::copy(footprint_of(site, DVec2(9, 5) * scale), std::back_inserter(points));
    }
    EXPECT_LT(mesh_under(world, points).widest_gap(points), 1e-3) << start;
  }
}

TEST(Sites, PadsBlendInAndLeaveTheRestAlone) {
  const World natural = world_of(endless + hills);
  const World world = world_of(endless + hills + "sites = [{count = 20, edge = 8, max_slope = 60}]");
  const std::vector<Object> sites = objects_of(world, 0);
  const Chunk before = chunk_of(natural, world.domain().key_at(sites[0].position, 0));
  const Chunk after = chunk_of(world, before.key);
  float deepest = 0;
  float sharpest = 0;
  const auto change = [&](std::size_t i) { return after.heights.values[i] - before.heights.values[i]; };
  for (std::size_t i = 0; i < before.heights.values.size(); ++i) {
    const DVec3 point = before.origin + DVec3(before.ground.positions[i]);
    const auto is_near = [&](const Object& site) { return length((site.position - point) * DVec3(1, 0, 1)) < 13; };
    ASSERT_TRUE(change(i) == 0 || std::ranges::any_of(sites, is_near));
    deepest = std::max(deepest, std::fabs(change(i)));
    if (i % 65 > 0) sharpest = std::max(sharpest, std::fabs(change(i) - change(i - 1)));
  }
  EXPECT_GT(deepest, 0.1);
  EXPECT_LT(sharpest, deepest / 2) << "no step at the rim";
}

TEST(Sites, KeepToAShareOfTheHeightRange) {
  const World world = world_of(endless + hills + "sites = [{count = 4, min_altitude = '60%', max_altitude = '80%'}]");
  const std::vector<Object> sites = objects_of(world, 0);
  ASSERT_GT(sites.size(), 20U);
  for (const Object& site : sites) {
    EXPECT_GE(site.position.y, world.height_range().at(0.6) - 1e-3);
    EXPECT_LE(site.position.y, world.height_range().at(0.8) + 1e-3);
  }
}

TEST(Sites, WithoutACountTheyTakeGroundThatIsGentleDryAndOfTheRightMaterial) {
  const std::string land =
      endless + hills + "sea_level = -6\nmaterials = [{name = 'grass'}, {name = 'rock', min_altitude = 4}]\n";
  const World world =
      world_of(land + "sites = [{footprint = [6, 3], turn = [0, 90], max_slope = 7, materials = ['grass']}]");
  const std::vector<Object> sites = objects_of(world, 0);
  ASSERT_GT(sites.size(), 20U);
  EXPECT_GE(least_level_distance(sites), 20);
  const World natural = world_of(land);
  for (const Object& site : sites) {
    const std::vector<GroundPoint> ground = ground_under(natural, footprint_of(site, {6, 3}));
    EXPECT_NEAR(ground[24].altitude, site.position.y, 1e-4);
    EXPECT_EQ(ground[24].material, 0U);
    for (const GroundPoint& point : ground) {
      ASSERT_LE(slope_of(world, point), 7.001);
      ASSERT_GT(point.altitude, -6);
    }
  }
}

TEST(Sites, TheCountFollowsAFieldAndACurve) {
  const World world = world_of(endless + hills +
                               "fields.two = [{type = 'constant', value = 2}]\n"
                               "sites = [{count = 'two', count_curve = [[-384, 0], [384, 6]]}]");
  // The squares' middles are 384 and 128 m south and north of the origin, and north is -Z.
  for (const auto& [z, count] : {std::pair(384, 0U), {128, 4U}, {-128, 8U}, {-384, 12U}, {-9856, 12U}})
    EXPECT_EQ(objects_of(world, 0, {{128, 0, z}, {256, 256}}).size(), count) << z;
}

TEST(Sites, EightBasesOnAMapThatIsNineTenthsSeaAreDryOrAccountedFor) {
  const std::string land =
      endless + "spacing = 4\nheight = [{type = 'noise', scale = 400, octaves = 3, amplitude = 40}]\n";
  std::set<bool> outcomes;
  for (int seed = 0; seed < 6; ++seed) {
    const std::string seeded = land + "seed = " + std::to_string(seed) + "\n";
    std::vector<float> heights =
        sample_grid(must(world_of(seeded).field("height")), {steps(0, 16, 64), steps(0, 16, 64)});
    std::ranges::sort(heights);
    const double sea = heights[heights.size() * 9 / 10];
    const World world =
        world_of(seeded + "sea_level = " + std::to_string(sea) +
                 "\nsites = [{name = 'base', count = 8, area = 1024, footprint = [16, 16], min_distance = " +
                 (seed % 2 == 0 ? "50" : "330") + "}]");
    const std::vector<Object> bases = objects_of(world, 0, {{512, 0, 512}, {1024, 1024}});
    for (const Object& base : bases) {
      for (const GroundPoint& point : ground_under(world, footprint_of(base, {16, 16}))) ASSERT_GT(point.altitude, sea);
    }
    const std::string report = all_text(shortfalls_of(world, {0, {0, 256}, {0, 256}}));
    outcomes.insert(bases.size() == 8);
    if (bases.size() == 8) {
      EXPECT_EQ(report, "");
    } else {
      EXPECT_THAT(report, HasSubstr("only " + std::to_string(bases.size()) + " of 8 sites of 'base' fit"));
      EXPECT_THAT(report, HasSubstr("were under water"));
    }
  }
  EXPECT_EQ(outcomes.size(), 2U);
}

TEST(Sites, KeepTheirDistanceAndTheirLevelGroundOnAPlanetsLowlands) {
  const std::string lowlands = planet + R"(radius = 150
    height = [{type = 'noise', scale = 200, octaves = 2, amplitude = 9}, {type = 'constant', value = -35}]
    [[sites]]
    min_distance = 40
    footprint = [16, 16]
    max_slope = 20
  )";
  for (const std::string count : {"", "count = 12"}) {
    const World world = world_of(lowlands + count);
    std::vector<Object> sites;
    for (const ChunkKey& key : all_chunks(world, 1))
      std::ranges::copy(chunk_of(world, key).objects, std::back_inserter(sites));
    ASSERT_GT(sites.size(), 24U);
    std::vector<DVec3> points;
    for (std::size_t i = 0; i < sites.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) ASSERT_GE(length(sites[i].position - sites[j].position), 40);
      if (i % 8 == 0) std::ranges::copy(footprint_of(sites[i], {16, 16}), std::back_inserter(points));
    }
    EXPECT_TRUE(count.empty() || mesh_under(world, points).widest_gap(points) < 1e-3);
  }
}

TEST(Sites, CutAndFillNoMoreThanTheyMayAmongCliffs) {
  const std::string land =
      "format = 2\nkind = 'endless'\nheight = [{type = 'mesas', scale = 70, amplitude = 90, coverage = 0.4}]\n";
  const World natural = world_of(land);
  const World world =
      world_of(land + "sites = [{count = 4, footprint = [20, 20], edge = 20, min_distance = 75, max_slope = 60}]");
  const std::vector<Object> sites = objects_of(world, 0, {{}, {512, 512}});
  ASSERT_GT(sites.size(), 8U);
  for (const Object& site : sites) {
    const std::vector<DVec3> points = footprint_of(site, {50, 50});
    const std::vector<GroundPoint> before = ground_under(natural, points);
    const std::vector<GroundPoint> after = ground_under(world, points);
    for (std::size_t i = 0; i < points.size(); ++i) ASSERT_NEAR(after[i].altitude, before[i].altitude, 12.01);
    for (const GroundPoint& point : ground_under(world, footprint_of(site, {20, 20})))
      ASSERT_NEAR(point.altitude, site.position.y, 1e-3);
  }
}

TEST(Sites, FallShortOnlyInTheirZoneAndOnlyWhereALaneThatTheyNeedIsBuilt) {
  const World world =
      world_of(endless + hills + "sea_level = 5\nzones.isle = [{points = [[128, 128]], radius = 40}]\n" +
               "sites = [{count = 9, zone = 'isle'}]");
  const Diagnostics reports = shortfalls_of(world, {0, {-1024, 1024}, {-1024, 1024}});
  ASSERT_EQ(reports.size(), 1U) << all_text(reports);
  EXPECT_THAT(all_text(reports), testing::AllOf(HasSubstr("x = 128, z = 128"), HasSubstr("were outside 'zone'")));
  const std::string drowned =
      endless + hills + "sea_level = 99\nsites = [{count = 1, on_lane = true}]\nlanes.width = 8\n";
  EXPECT_EQ(shortfalls_of(world_of(drowned), {0, {0, 256}, {0, 256}}).size(), 1U);
  EXPECT_EQ(shortfalls_of(world_of(drowned + "lanes.expect_gaps = true"), {0, {0, 256}, {0, 256}}).size(), 0U);
}

TEST(Sites, OnALaneTakeAnySlopeThatTheLaneHasUnlessTheRecipeIsOlder) {
  const std::string rest =
      "kind = 'endless'\nheight = [{type = 'noise', amplitude = 60}]\nlanes = {width = 8, expect_gaps = true}\n"
      "sites = [{on_lane = true, count = 3}]";
  const World world = world_of("format = 2\n" + rest);
  EXPECT_EQ(all_text(shortfalls_of(world, {0, {-1024, 1024}, {-1024, 1024}})), "");
  const World old = world_of("format = 1\n" + rest);
  EXPECT_EQ(old.settings().sites[0].max_slope, 5);
  EXPECT_GT(shortfalls_of(old, {0, {-1024, 1024}, {-1024, 1024}}).size(), 0U);
}

TEST(Sites, RequestsGetLevelPadsInTheirAreaAndMoveNoOthers) {
  const World world = world_of(endless + hills + "lanes.width = 6\nsites = [{name = 'turret', count = 6}]");
  const GroundRect area{{250, 0, -10}, {180, 120}};
  Scratch scratch;
  const SitesAdded first = must(with_sites(world, {"turret", area, 5}, scratch));
  const SitesAdded second = must(with_sites(first.world, {"turret", area, 200}, scratch));
  EXPECT_EQ(first.sites.size(), 5U);
  EXPECT_EQ(all_text(first.shortfall), "");
  EXPECT_THAT(all_text(second.shortfall), HasSubstr("too near another site"));
  const std::vector<Object> all = objects_of(second.world, 0);
  EXPECT_EQ(all.size(), objects_of(world, 0).size() + 5 + second.sites.size());
  EXPECT_GE(least_level_distance(all), 20);
  for (const Object& site : objects_of(first.world, 0)) {
    const auto same = std::ranges::find(all, site.id, &Object::id);
    ASSERT_NE(same, all.end());
    EXPECT_EQ(same->position, site.position);
  }
  for (const Object& site : second.sites) {
    for (const GroundPoint& point : ground_under(second.world, footprint_of(site, {4, 4}))) {
      ASSERT_NEAR(point.altitude, site.position.y, 1e-4);
      ASSERT_TRUE(std::fabs(point.position.x - 250) <= 90 && std::fabs(point.position.z + 10) <= 60);
    }
  }
  EXPECT_EQ(must(with_sites(world, {"turret", {{0, 0, 0}, {6, 6}}, 1}, scratch)).sites.size(), 1U)
      << "where chunks of all levels meet";
  EXPECT_THAT(all_text(with_sites(world, {"turet", area, 1}, scratch).error()), HasSubstr("did you mean 'turret'"));
}

TEST(RepeatedSites, EachSquareGetsOneOnALevelPadAndTheyLieFarApart) {
  const std::string recipe = endless + hills + "sites = [{every = 2000, footprint = [16, 12]}]";
  const World world = world_of(recipe);
  const std::vector<Object> sites = objects_of(world, 0, {{}, {12000, 12000}});
  EXPECT_EQ(sites.size(), 36U);
  EXPECT_GE(least_level_distance(sites), 1000);
  const World natural = world_of(endless + hills);
  const World fresh = world_of(recipe);
  for (const Object& site : sites) {
    const std::vector<DVec3> points = footprint_of(site, {16, 12});
    for (const GroundPoint& point : ground_under(world, points)) ASSERT_NEAR(point.altitude, site.position.y, 1e-4);
    for (const GroundPoint& point : ground_under(natural, points))
      ASSERT_NEAR(point.altitude, site.position.y, 1.5) << "5° over 12 m is 1 m";
    const std::vector<Object> alone = objects_of(fresh, 0, {site.position, {2, 2}});
    ASSERT_EQ(alone.size(), 1U);
    EXPECT_EQ(alone[0].id, site.id);
    EXPECT_EQ(alone[0].position, site.position);
  }
  EXPECT_EQ(chunk_of(world, world.domain().key_at(sites[0].position, 2)).objects.size(), 1U);
  EXPECT_EQ(chunk_of(world, world.domain().key_at(sites[0].position, 3)).objects.size(), 0U);
}

TEST(RepeatedSites, AreSilentlyAbsentAtSeaOnSlopesAndWhenMuted) {
  const std::string rule = "sites = [{every = 1000}]\n";
  const GroundRect area{{}, {4000, 4000}};
  const std::string ramp = "height = [{type = 'gradient', from = [-4000, 0], to = [4000, 0], amplitude = ";
  const World coast = world_of(endless + rule + "sea_level = 40\n" + ramp + "80}]");
  const std::vector<Object> sites = objects_of(coast, 0, area);
  EXPECT_EQ(sites.size(), 8U);
  for (const Object& site : sites) EXPECT_GT(site.position.x, 0);
  EXPECT_EQ(all_text(shortfalls_of(coast, {0, {-2000, 2000}, {-2000, 2000}})), "");
  EXPECT_EQ(objects_of(world_of(endless + rule + ramp + "1600}]"), 0, area).size(), 0U) << "11°";
  EXPECT_EQ(objects_of(world_of(endless + hills + "sites = [{every = 1000, mute = true}]"), 0, area).size(), 0U);
}

TEST(RepeatedSites, CoverPlanetsAndRegionsOfAnySize) {
  const std::string plain = "height = [{type = 'constant'}]\nsites = [{every = 400}]\n";
  // A quarter of the way round is 785 m, so each face has four squares.
  const World round = world_of(globe + plain);
  std::size_t count = 0;
  Scratch scratch;
  for (const CellBox& face : all_faces(round)) count += round.objects(0, face, scratch).size();
  EXPECT_EQ(count, 24U);
  for (const auto& [side, expected] : {std::pair(90, 1U), {800, 4U}, {850, 4U}, {1050, 9U}}) {
    const World map = world_of(fmt::format("format = 2\nkind = 'region'\nsize = [{0}, {0}]\n{1}", side, plain));
    EXPECT_EQ(objects_of(map, 0, {{}, {4000, 4000}}).size(), expected) << side;
  }
}

TEST(RepeatedSites, KeepClearOfLanesAndOfRulesWithSmallAreasInEitherOrder) {
  const std::string ruin = "{name = 'ruin', every = 8000, footprint = [20, 20], max_slope = 15}";
  const std::string hut = "{name = 'hut', area = 64, count = 1}";
  for (const std::size_t rule : {0U, 1U}) {
    const World world = world_of(endless + hills + "lanes = {width = 6, interval = 64}\nsites = [" +
                                 (rule == 0 ? ruin : hut) + ", " + (rule == 0 ? hut : ruin) + "]");
    const std::vector<Object> ruins = objects_of(world, rule, {{}, {16000, 16000}});
    EXPECT_EQ(ruins.size(), 4U);
    for (const Object& site : ruins) {
      for (const GroundPoint& point : ground_under(world, footprint_of(site, {20, 20})))
        ASSERT_NEAR(point.altitude, site.position.y, 1e-4);
      EXPECT_EQ(objects_of(world, 1 - rule, {site.position, {24, 24}}).size(), 0U);
      EXPECT_GT(objects_of(world, 1 - rule, {site.position, {200, 200}}).size(), 3U);
    }
  }
}

TEST(RepeatedSites, KeysThatClashWithEveryAreRefused) {
  const auto faults = [](const std::string& keys) {
    return all_text(faults_of(endless + hills + "lanes.width = 8\nsites = [{" + keys + "}]"));
  };
  EXPECT_EQ(faults("every = 1e8, footprint = [90, 90]"), "");
  EXPECT_THAT(faults("every = 900, count = 2"), HasSubstr("'count' cannot be used with 'every'"));
  EXPECT_THAT(faults("every = 900, area = 256"), HasSubstr("'area' cannot be used with 'every'"));
  EXPECT_THAT(faults("every = 900, on_lane = true"), HasSubstr("'on_lane' cannot be used with 'every'"));
  EXPECT_THAT(faults("every = 900, min_distance = 1000"), HasSubstr("'every' has no room for even one site"));
  EXPECT_THAT(faults("every = 1e7, footprint = [1e5, 1e5]"), HasSubstr("too much planning"));
}

}  // namespace
}  // namespace knoll::test::planned
