#include "place/planned.hpp"

namespace knoll::test::planned {
namespace {

/// Points from one side of the lanes to the other, all along them.
std::vector<DVec3> across_lanes(const World& world, const std::vector<std::vector<DVec3>>& lines, double width) {
  std::vector<DVec3> points;
  for (const std::vector<DVec3>& line : lines) {
    for (std::size_t i = 0; i + 1 < line.size(); ++i) {
      const DVec3 side = unit(cross(line[i + 1] - line[i], world.domain().compass(line[i]).up));
      for (int step = -2; step <= 2; ++step)
        points.push_back(mix(line[i], line[i + 1], (step + 2) / 5.0) + side * (width * step / 4));
    }
  }
  return points;
}

TEST(Lanes, KeepTheirGradeOverTheirWidthAndJoinUp) {
  for (const std::string& recipe :
       {endless + hills + "lanes = {width = 8, max_grade = 6, max_cut = 99}",
        endless + hills + "spacing = 3\nlanes = {width = 8, max_grade = 6, max_cut = 99, heading = 'east_west'}",
        globe + hills + "lanes = {width = 8, max_grade = 6, max_cut = 99}"}) {
    const World world = world_of(recipe + "\nsites = [{count = 20}]");
    const bool is_planet = world.domain().curvature() > 0;
    std::vector<CellBox> rects = boxes_of({{0, {-512, 512}, {-512, 512}}});
    const Range whole{0, world.heights().domain().layout().face_cells};
    if (is_planet) rects.assign(6, {{0, whole, whole}});
    for (std::size_t face = 0; face < rects.size(); ++face) rects[face].face = static_cast<std::int64_t>(face);
    Scratch scratch;
    const auto lines = lanes_under(world, rects, scratch);
    ASSERT_GE(lines.size(), 14U);
    double steepest = 0;
    for (const GroundPoint& point : ground_under(world, across_lanes(world, lines, 8)))
      steepest = std::max(steepest, slope_of(world, point));
    EXPECT_THAT(steepest, testing::AllOf(testing::Le(6), testing::Gt(3))) << recipe;

    std::size_t loose_ends = 0;
    for (const auto& line : lines) {
      for (const DVec3& end : {line.front(), line.back()}) {
        const auto meets = [&](const auto& other) {
          return std::min(length(other.front() - end), length(other.back() - end)) < 0.05;
        };
        loose_ends += std::ranges::count_if(lines, meets) == 2 ? 0U : 1U;
      }
    }
    const std::size_t ends_at_borders =
        is_planet ? 0 : 2 * static_cast<std::size_t>(1024 / std::sqrt(lane_size(world)->cell_area));
    EXPECT_LE(loose_ends, ends_at_borders + 2 * shortfalls_under(world, rects, scratch).size()) << recipe;
  }
}

TEST(Lanes, WindGentlyOverAPlain) {
  const auto lines =
      lanes_of(world_of(endless + "height = [{type = 'constant'}]\nlanes.width = 8"), {{}, {1000, 1000}});
  ASSERT_EQ(lines.size(), 16U);
  for (const std::vector<DVec3>& line : lines) {
    std::size_t straight = 0;
    for (std::size_t i = 1; i + 1 < line.size(); ++i) {
      const double turn = acos_degrees(dot(unit(line[i] - line[i - 1]), unit(line[i + 1] - line[i])));
      EXPECT_LT(turn, 9) << "a radius of 25 m";
      straight += turn < 0.05 ? 1U : 0U;
    }
    EXPECT_LT(straight, line.size() / 3);
  }
}

TEST(Lanes, StayDryAndSayWhyAStretchIsMissing) {
  const World world = world_of(endless + hills + "sea_level = -5\nlanes = {width = 6, max_cut = 2}");
  const auto lines = lanes_of(world, {{}, {2000, 2000}});
  const Diagnostics missing = shortfalls_of(world, {0, {-1024, 1024}, {-1024, 1024}});
  EXPECT_EQ(lines.size() + missing.size(), 64U);
  EXPECT_THAT(all_text(missing), testing::AllOf(HasSubstr("no lane fits"), HasSubstr("water"), HasSubstr("'max_cut'")));
  ASSERT_FALSE(lines.empty());
  for (const GroundPoint& point : ground_under(world, across_lanes(world, lines, 6))) ASSERT_GT(point.altitude, -5);
}

/// The ends of stretches that no other stretch takes up.
std::vector<DVec3> dead_ends(const std::vector<std::vector<DVec3>>& lines) {
  std::vector<DVec3> ends;
  for (const std::vector<DVec3>& line : lines) {
    for (const bool is_front : {true, false}) {
      const DVec3 end = is_front ? line.front() : line.back();
      const DVec3 way = end - (is_front ? line[1] : line[line.size() - 2]);
      const auto goes_on = [&](const std::vector<DVec3>& other) {
        return (length(other.front() - end) < 0.05 && dot(other[1] - end, way) > 0) ||
               (length(other.back() - end) < 0.05 && dot(other[other.size() - 2] - end, way) > 0);
      };
      if (std::ranges::none_of(lines, goes_on)) ends.push_back(end);
    }
  }
  return ends;
}

/// A rock with sheer sides, 500 m wide, that bars the lanes on both sides of x = 0.
const std::string rock =
    "format = 2\nkind = 'endless'\nzones.rock = [{points = [[0, 0]], radius = 250, softness = 0.02}]\n"
    "height = [{type = 'noise', scale = 300, amplitude = 9}, {type = 'constant', value = 150, mask = 'rock'}]\n"
    "lanes.width = 8\n";
const std::string mesas =
    "spacing = 2\nheight = [{type = 'noise', scale = 200, octaves = 3, amplitude = 9},\n"
    "  {type = 'mesas', scale = 400, amplitude = 70, coverage = 0.08, talus_width = 40}]\n"
    "lanes = {width = 6, max_grade = 8, max_cut = 5, interval = 128}\n";

TEST(Lanes, GoRoundARockThatIsWiderThanTheirColumnUnlessTheRecipeIsOlder) {
  const auto stops = [](const World& world) {
    return std::ranges::count_if(dead_ends(lanes_of(world, {{}, {2000, 2000}})),
                                 [](const DVec3& end) { return std::fabs(end.z) < 1000; });
  };
  const World world = world_of(rock);
  EXPECT_EQ(stops(world), 0);
  EXPECT_EQ(all_text(shortfalls_of(world, {0, {-1024, 1024}, {-1024, 1024}})), "");
  for (const double z : {-900, 900}) EXPECT_EQ(lanes_of(world, {{0, 0, z}, {500, 1}}).size(), 2U) << "back in place";
  EXPECT_GE(stops(world_of(rock + "lanes.detours = false")), 4);
  EXPECT_EQ(hash_of("format = 1" + rock.substr(10)), hash_of(rock + "lanes.detours = false"));
}

TEST(Lanes, NextToNoneStopsDeadInTheDesert) {
  const auto lines = lanes_of(world_of(*preset_text("desert")), {{}, {4000, 4000}});
  const auto is_inside = [](const DVec3& end) { return std::fabs(end.x) < 2048 && std::fabs(end.z) < 2000; };
  EXPECT_GT(lines.size(), 225U);
  EXPECT_LE(std::ranges::count_if(dead_ends(lines), is_inside), 2) << "under 1%";
}

TEST(Lanes, KeepTheirGradeAndTheirCutWhereTheyJoinOnEveryKindOfWorld) {
  for (const std::string start : {"kind = 'endless'\nsea_level = -4\n", "kind = 'planet'\nradius = 600\n",
                                  "kind = 'region'\nsize = [1500, 1500]\n"}) {
    for (const std::string heading : {"north_south", "east_west"}) {
      Recipe recipe = must(Recipe::parse(fmt::format("format = 2\n{}{}", start, mesas), ""));
      must(recipe.set({{"lanes", "heading"}}, "'" + heading + "'"));
      const World world = world_of(recipe.text());
      Scratch scratch;
      const std::vector<CellBox> boxes =
          world.domain().curvature() > 0 ? all_faces(world) : boxes_of({{0, {0, 750}, {0, 750}}});
      // A detour is the only stretch that may share its first or its last point with one that runs the same way.
      const auto lines = lanes_under(world, boxes, scratch);
      std::vector<std::vector<DVec3>> joined;
      std::ranges::copy_if(lines, std::back_inserter(joined), [&](const std::vector<DVec3>& line) {
        return std::ranges::count_if(lines, [&](const std::vector<DVec3>& other) {
                 return length(other[1] - line[1]) < 0.05 || length(other[63] - line[63]) < 0.05;
               }) > 1;
      });
      ASSERT_GE(joined.size(), 4U) << start << heading;
      for (const GroundPoint& point : ground_under(world, across_lanes(world, joined, 6))) {
        ASSERT_LE(slope_of(world, point), 8) << start << heading;
        ASSERT_GT(point.altitude, world.settings().sea_level.value_or(-1e9));
      }
      std::vector<DVec3> feet = across_lanes(world, joined, 24);
      for (DVec3& foot : feet) foot = world.heights().domain().foot_under(foot);
      const std::vector<float> before = world.heights().without_sites().altitudes(feet, scratch);
      const std::vector<float> after = world.heights().levelled().altitudes(feet, scratch);
      for (std::size_t i = 0; i < feet.size(); ++i) ASSERT_NEAR(after[i], before[i], 5.001) << start << heading;
    }
  }
}

TEST(Lanes, WithDetoursLeaveNoCrackOnAPlanetAndAreTheSameInAnyOrder) {
  // Lanes this narrow show only on the two finest levels.
  Recipe narrow = must(Recipe::parse("format = 2\nkind = 'planet'\nradius = 600\n" + mesas, ""));
  must(narrow.set({{"lanes"}}, "{width = 2, edge = 1, max_grade = 8, max_cut = 5, interval = 128}"));
  const std::string recipe = narrow.text();
  const World world = world_of(recipe);
  std::vector<DVec3> corners;
  std::size_t steps = 0;
  for (const ChosenChunk& chosen : choose_chunks(world, {unit(DVec3(0.3, 1, 1)) * 600.0, 1e9, 0.1})) {
    const Chunk chunk = chunk_of(world, chosen.key);
    for (const std::uint32_t index : chunk.triangles(chosen.coarse_sides))
      corners.push_back(chunk.origin + DVec3(chunk.ground.positions[index]));
    if (chosen.coarse_sides != 0) steps += chunk.ground.positions.size() - chunk.heights.values.size();
  }
  EXPECT_GT(steps, 0U) << "vertices that seams have added";
  EXPECT_EQ(unmatched_edges(corners, 0.002), 0U);

  const World fresh = world_of(recipe);
  std::vector<CellBox> faces = all_faces(world);
  std::ranges::reverse(faces);
  Scratch scratch;
  for (const CellBox& face : faces)
    EXPECT_EQ(lanes_under(fresh, std::array{face}, scratch), lanes_under(world, std::array{face}, scratch));
}

TEST(Lanes, WithDetoursStillRunUpToACoastOrTheEdgeOfASmallMap) {
  const std::string start = "format = 2\nlanes.width = 8\n";
  const World small = world_of(start + "kind = 'region'\nsize = [768, 768]\nheight = [{type = 'constant'}]");
  EXPECT_EQ(lanes_of(small, {{384, 0, 384}, {760, 760}}).size(), 3U);
  // The land ends at z = 100.
  const World coast = world_of(start + "kind = 'endless'\nsea_level = 5\n" +
                               "height = [{type = 'gradient', from = [0, 200], to = [0, 0], amplitude = 10}]");
  EXPECT_EQ(lanes_of(coast, {{128, 0, -512}, {1, 1000}}).size(), 4U);
  EXPECT_THAT(all_text(shortfalls_of(coast, {0, {0, 256}, {0, 256}})), HasSubstr("there is no way round"));
}

TEST(Lanes, SitesStandOnDetoursAndKeepOffThem) {
  const World world = world_of(rock + "sites = [{on_lane = true, count = 3}, {count = 30}]");
  const GroundRect area{{}, {1500, 1500}};
  const auto lines = lanes_of(world, {{}, {2000, 2000}});
  const auto nearest = [&](const Object& site) {
    std::pair<double, double> least{1e300, 0};
    for (const std::vector<DVec3>& line : lines) {
      for (const DVec3& point : line)
        least = std::min(least, {length((point - site.position) * DVec3(1, 0, 1)),
                                 std::fabs(std::floor(line.front().x / 256) - std::floor(line.back().x / 256))});
    }
    return least;
  };
  double on_detours = 0;
  for (const Object& tank : objects_of(world, 0, area)) {
    EXPECT_LT(nearest(tank).first, 4.5);
    on_detours += nearest(tank).second;
  }
  EXPECT_GT(on_detours, 4);
  for (const Object& turret : objects_of(world, 1, area)) ASSERT_GT(nearest(turret).first, 4 + 2.83);
}

TEST(Earthworks, ScatterKeepsClearOfPadsAndLanes) {
  const World world = world_of(
      endless + hills + "lanes = {width = 8, max_cut = 99}\nsites = [{count = 12}]\nscatter = [{min_distance = 2}]");
  const GroundRect area{{128, 0, 128}, {255, 255}};
  std::vector<DVec3> taken = lanes_of(world, area).at(0);
  for (const Object& site : objects_of(world, 1, area)) taken.push_back(site.position);
  double nearest = 1e300;
  for (const Object& object : objects_of(world, 0, area)) {
    for (const DVec3& point : taken) nearest = std::min(nearest, length((object.position - point) * DVec3(1, 0, 1)));
  }
  EXPECT_THAT(nearest, testing::AllOf(testing::Gt(4), testing::Lt(10)));
}

TEST(Earthworks, ChunksMeetAtEveryLevel) {
  const std::string rest = hills + "lanes = {width = 6, max_cut = 99}\nsites = [{count = 25, max_slope = 60}]";
  Scratch scratch;
  const World flat = must(with_sites(world_of(endless + rest), {"sites 0", {{0, 0, 0}, {60, 900}}, 30}, scratch)).world;
  for (int level = 0; level < 7; ++level) {
    const Chunk fine = chunk_of(flat, {0, 0, 0, level});
    const Chunk west = chunk_of(flat, {-1, 0, 0, level + 1});
    const Chunk north = chunk_of(flat, {0, 0, -1, level + 1});
    for (std::size_t i = 0; i <= 32; ++i) {
      ASSERT_EQ(fine.heights.at(0, 2 * i), west.heights.at(64, i)) << level;
      ASSERT_EQ(fine.heights.at(2 * i, 0), north.heights.at(i, 64)) << level;
    }
  }
  const World round = world_of(planet + "radius = 1300\nspacing = 2\n" + rest);
  std::vector<DVec3> corners;
  std::set<int> levels;
  for (const ChosenChunk& chosen : choose_chunks(round, {unit(DVec3(0.3, 1, 1)) * 1300.0, 1e9, 0.1})) {
    const Chunk chunk = chunk_of(round, chosen.key);
    for (const std::uint32_t index : chunk.triangles(chosen.coarse_sides))
      corners.push_back(chunk.origin + DVec3(chunk.ground.positions[index]));
    levels.insert(chosen.key.level);
  }
  EXPECT_GE(levels.size(), 4U);
  EXPECT_EQ(unmatched_edges(corners, 0.002), 0U);
}

TEST(Earthworks, TheDesertHasTurretsEverywhereAndTanksThatFaceAlongItsLanes) {
  const World world = world_of(*preset_text("desert"));
  const auto rule = [&](const char* name) {
    return static_cast<std::size_t>(std::ranges::find(world.rules(), name, &ObjectRule::name) - world.rules().begin());
  };
  EXPECT_EQ(objects_of(world, rule("turret")).size(), 16U * 12);
  EXPECT_EQ(all_text(shortfalls_of(world, {0, {-1536, 512}, {-512, 1024}})), "") << "among mesas too";
  const std::vector<Object> tanks = objects_of(world, rule("tank"));
  EXPECT_EQ(tanks.size(), 16U * 3);
  const auto lines = lanes_of(world);
  for (const Object& tank : tanks) {
    std::pair<double, double> nearest{1e300, 0};
    for (const std::vector<DVec3>& line : lines) {
      for (std::size_t i = 0; i + 1 < line.size(); ++i) {
        nearest = std::min(nearest, {length(mix(line[i], line[i + 1], 0.5) - tank.position),
                                     dot(unit(line[i + 1] - line[i]), rotated({0, 0, 1}, tank.rotation))});
      }
    }
    EXPECT_LT(nearest.first, 4.5);
    EXPECT_GT(nearest.second, 0.98);
    for (const GroundPoint& point : ground_under(world, footprint_of(tank, {4, 6})))
      ASSERT_LE(slope_of(world, point), 9);
  }
}

TEST(Earthworks, RulesThatCannotWorkAreRefused) {
  EXPECT_NE(all_text(faults_of(endless + "spacing = 1000\nlanes.width = 9\nsites = [{on_lane = true}]\n" + hills))
                .find("make it more than 4000"),
            std::string::npos);
  EXPECT_NE(all_text(faults_of(endless + "sites = [{min_altitude = 9, max_altitude = 8}]\n" + hills))
                .find("'min_altitude' is above 'max_altitude'"),
            std::string::npos);
  const auto faults = [](const std::string& rest) { return all_text(faults_of(endless + hills + rest)); };
  EXPECT_THAT(faults("sites = [{on_lane = true}]"), HasSubstr("this world has no lanes"));
  EXPECT_THAT(faults("lanes.width = 4\nsites = [{on_lane = true}]"), HasSubstr("does not fit on a lane"));
  EXPECT_THAT(faults("sites = [{area = 10}]"), HasSubstr("no room for even one site"));
  EXPECT_THAT(faults("sites = [{area = 1e8}]\nlanes.width = 8"), HasSubstr("16 times 'lanes.interval'"));
  EXPECT_THAT(faults("sites = [{name = 'hut', area = 100}, {area = 1e8}]"), HasSubstr("16 times the 'area' of 'hut'"));
  EXPECT_THAT(faults("sites = [{name = 'a'}]\nscatter = [{name = 'a'}]"), HasSubstr("also named 'a'"));
}

}  // namespace
}  // namespace knoll::test::planned
