#include <gmock/gmock.h>

#include <algorithm>
#include <knoll/knoll.hpp>
#include <numbers>

namespace knoll::test {
namespace {

struct Pixel {
  int red;
  int green;
  int blue;
  int alpha;

  [[nodiscard]] bool is_red() const { return red > green + 20 && red > blue + 20; }
  [[nodiscard]] bool is_green() const { return green > red + 10 && green > blue + 10; }
  [[nodiscard]] bool is_blue() const { return blue > red + 20 && blue > green - 20; }
};

struct Minimap {
  Minimap(const World& world, std::uint32_t width, std::uint32_t rows, const knoll_area& area = {},
          double ceiling = map_options().ceiling) {
    options.width = width;
    options.rows = rows;
    options.area = area;
    options.ceiling = ceiling;
    bytes = world.draw_map(options);
  }

  [[nodiscard]] Pixel at(double column, double row) const {
    const std::size_t first = 4 * (static_cast<std::size_t>(row) * options.width + static_cast<std::size_t>(column));
    return {bytes.at(first), bytes[first + 1], bytes[first + 2], bytes[first + 3]};
  }
  /// The pixel over a point of a flat world.
  [[nodiscard]] Pixel over(const double* point) const {
    const knoll_area& area = options.area;
    return at(((point[0] - area.center[0]) / area.size[0] + 0.5) * options.width,
              ((point[2] - area.center[2]) / area.size[1] + 0.5) * options.rows);
  }

  knoll_map_options options = map_options();
  std::vector<std::uint8_t> bytes;
};

const std::string level = "height = [{type = 'constant'}]\n";

World red_world(const std::string& lines) {
  return World(Recipe::load("format = 2\nmaterials = [{name = 'clay', tint = '#a03020', variation = 0}]\n" + lines));
}

TEST(ColorMap, TheSeaIsBlueWhereAQueryFindsItAndLandHasItsMaterialsTint) {
  const World world = red_world(
      "kind = 'endless'\nworld_scale = 3\nsea_level = 0\nheight = [{type = 'noise', scale = 300, amplitude = 30}]");
  const Minimap map(world, 200, 150, {{1e8, 0, -500}, {4000, 3000}});
  std::array<int, 2> counts{};
  for (int i = 0; i < 600; ++i) {
    const int row = i / 30;
    const Point point{1e8 - 1990 + 120 * (i % 30), 0, -1990.0 + 140 * row};
    const double altitude = world.ground(point).altitude;
    if (std::fabs(altitude) < 10) continue;
    const Pixel pixel = map.over(point.data());
    EXPECT_TRUE(pixel.alpha == 255 && (altitude < 0 ? pixel.is_blue() : pixel.is_red())) << i;
    ++counts[altitude < 0 ? 0 : 1];
  }
  EXPECT_THAT(counts, testing::Each(testing::Gt(50)));
}

TEST(ColorMap, ASlopeThatFacesNorthWestIsBrighterThanOneThatFacesAway) {
  const auto brightness = [](const std::string& way) {
    const World world = red_world("kind = 'endless'\nheight = [{type = 'gradient', amplitude = 100, " + way + "}]");
    return Minimap(world, 1, 1, {{}, {1, 1}}).at(0, 0).red;
  };
  EXPECT_GT(brightness("from = [-99, -99], to = [99, 99]"), brightness("from = [99, 99], to = [-99, -99]") + 20);
}

TEST(ColorMap, NearTreesAreDrawnUntilTheyAreRemovedAndAFarForestTintsTheGround) {
  World world = red_world(level + "kind = 'endless'\nscatter = [{model = 'broadleaf', min_distance = 30}]");
  const knoll_area area{{}, {200, 200}};
  const std::vector<knoll_object> trees = world.objects({{}, {190, 190}});
  const Minimap map(world, 300, 300, area);
  for (const knoll_object& tree : trees) EXPECT_TRUE(map.over(tree.position).is_green());
  world.remove_object(trees.at(0));
  EXPECT_TRUE(Minimap(world, 300, 300, area).over(trees[0].position).is_red());

  const World forest = red_world(level + "kind = 'endless'\nscatter = [{model = 'broadleaf', min_distance = 3}]");
  EXPECT_TRUE(Minimap(forest, 16, 16, {{}, {1e5, 1e5}}).at(8, 8).is_green());
}

TEST(ColorMap, ATownsRoadsAndBuildingsShowAndBeyondABoundedMapItIsClear) {
  const World world = red_world(level + "kind = 'region'\nsize = [256, 256]\ntowns = [{radius = 90, layout = 'grid'}]");
  const Minimap map(world, 300, 300, {{128, 0, 128}, {300, 300}});
  EXPECT_EQ(map.at(21, 150).alpha, 0);
  EXPECT_EQ(map.at(22, 150).alpha, 255);
  const Chunk chunk = *world.chunk({130, 0, 130});
  const knoll_mesh road = chunk.mesh(KNOLL_MESH_ROADS);
  std::uint32_t grey = 0;
  for (std::size_t i = 0; i < road.vertex_count; ++i) {
    const knoll_chunk_info info = chunk.info();
    const Point point{info.origin[0] + road.positions[3 * i], 0, info.origin[2] + road.positions[3 * i + 2]};
    grey += map.over(point.data()).is_red() ? 0U : 1U;
  }
  EXPECT_GT(grey, road.vertex_count / 2);
  const std::vector<knoll_object> all = world.objects({{128, 0, 128}, {256, 256}});
  EXPECT_GT(std::ranges::count_if(all, [&](const knoll_object& own) { return !map.over(own.position).is_red(); }),
            std::ssize(all) * 3 / 4);
}

void dig(World& world, const double* place, double radius) {
  knoll_brush stroke = brush();
  std::copy_n(place, 3, stroke.position);
  stroke.radius = radius;
  world.brush(stroke);
}

TEST(ColorMap, NoRoadIsDrawnOverACrater) {
  World world = red_world(
      level + "kind = 'endless'\nworld_scale = 2\ntowns = [{position = [0, 0], radius = 70, layout = 'grid'}]");
  const Chunk chunk = *world.chunk({1, 0, 1});
  const knoll_mesh road = chunk.mesh(KNOLL_MESH_ROADS);
  const knoll_chunk_info info = chunk.info();
  int covered = 0;
  for (std::size_t i = 0; i < road.vertex_count; i += road.vertex_count / 8) {
    const Point point{info.origin[0] + road.positions[3 * i], 0, info.origin[2] + road.positions[3 * i + 2]};
    const auto pixel = [&] { return Minimap(world, 9, 9, {{point[0], 0, point[2]}, {9, 9}}).at(4, 4); };
    covered += pixel().is_red() ? 0 : 1;
    dig(world, point.data(), 4);
    EXPECT_TRUE(pixel().is_red()) << i;
  }
  EXPECT_GT(covered, 4);
}

TEST(ColorMap, ARiverThatIsDugBelowTheSeasLevelKeepsItsOwnColour) {
  World world = red_world(R"(kind = "region"
size = [1024, 1024]
spacing = 4
sea_level = 5
height = [{type = "gradient", from = [0, 0], to = [1024, 0], amplitude = 60}, {type = "noise", scale = 300, amplitude = 14}]
rivers = {count = 6}
look = {river_color = "#00c000", sea_color = "#0000c0"}
)");
  const std::vector<knoll_water_point> waters = world.waters();
  const auto found = std::ranges::find_if(waters, [&](const knoll_water_point& point) {
    return point.is_lake == 0 && point.position[1] > 10 && point.position[1] < 20 &&
           world.ground({point.position[0], 0, point.position[2]}).water_depth > 0.3;
  });
  ASSERT_NE(found, waters.end());
  dig(world, found->position, 40);
  const Point place{found->position[0], 0, found->position[2]};
  ASSERT_LT(world.ground(place).altitude, 0);
  EXPECT_TRUE(Minimap(world, 1, 1, {{place[0], 0, place[2]}, {1, 1}}).at(0, 0).is_green());
}

TEST(ColorMap, RiversShowEvenWhereTheyAreNarrowerThanAPixel) {
  const World world = red_world(R"(kind = "region"
size = [1024, 1024]
spacing = 4
height = [{type = "gradient", from = [0, 0], to = [1024, 0], amplitude = 60}, {type = "noise", scale = 300, amplitude = 14}]
rivers = {count = 6}
)");
  const Minimap map(world, 128, 128, {{512, 0, 512}, {1024, 1024}});
  int count = 0;
  int shown = 0;
  for (const knoll_water_point& point : world.waters()) {
    if (point.is_lake != 0 || point.width < 2 || std::max(point.position[0], point.position[2]) >= 1024) continue;
    ++count;
    shown += map.over(point.position).blue > 70 ? 1 : 0;
  }
  ASSERT_GT(count, 20);
  EXPECT_GT(shown, count * 9 / 10);
}

TEST(ColorMap, AWholePlanetIsLaidOutByLongitudeAndLatitudeAndAnAreaIsSeenFromAbove) {
  const World world = red_world(
      "kind = 'planet'\nradius = 500\nsea_level = 0\nheight = [{type = 'noise', scale = 400, amplitude = 30}]");
  const Minimap whole(world, 360, 180);
  const Minimap globe(world, 200, 200, {{0, 0, 500}, {1000, 1000}});
  EXPECT_EQ(globe.at(10, 10).alpha, 0);
  for (int i = 0; i < 24 * 12; ++i) {
    const int column = 15 * (i % 24) + 7;
    const int row = 15 * (i / 24) + 7;
    const double longitude = (column + 0.5 - 180) * std::numbers::pi / 180;
    const double latitude = (90 - row - 0.5) * std::numbers::pi / 180;
    const Point up{std::cos(latitude) * std::sin(longitude), std::sin(latitude),
                   std::cos(latitude) * std::cos(longitude)};
    const double altitude = world.ground(up).altitude;
    if (std::fabs(altitude) < 5) continue;
    EXPECT_EQ(whole.at(column, row).is_blue(), altitude < 0) << i;
    if (up[2] < 0.5) continue;
    EXPECT_EQ(globe.at(100 + 100 * up[0], 100 - 100 * up[1]).is_blue(), altitude < 0) << i;
  }
}

TEST(ColorMap, AVolumeIsSeenFromAboveAndACeilingCutsItOpen) {
  World world =
      red_world("kind = 'volume'\nsize = [128, 128, 128]\ndensity = [{type = 'ellipsoid', size = [100, 100, 100]}]");
  auto cave = filled_by<knoll_brush>(knoll_brush_init);
  cave.radius = 20;
  world.brush(cave);
  const Minimap outside(world, 128, 128);
  int covered = 0;
  for (std::size_t i = 3; i < outside.bytes.size(); i += 4) covered += outside.bytes[i];
  EXPECT_NEAR(covered / 255.0, std::numbers::pi * 50 * 50, 40);
  EXPECT_TRUE(outside.at(30, 64).is_red());
  const Minimap cut(world, 128, 128, {}, 0.5);
  EXPECT_TRUE(cut.at(64, 64).is_red());
  EXPECT_TRUE(cut.at(30, 64).alpha == 255 && cut.at(30, 64).red < 40);
}

TEST(ColorMap, AHundredKilometresOfLanesLookLikeTheSameGroundWithout) {
  const std::string hills = "kind = 'endless'\nheight = [{type = 'noise', scale = 900, amplitude = 20}]\n";
  const knoll_area area{{}, {102'400, 102'400}};
  EXPECT_TRUE(Minimap(red_world(hills + "lanes.width = 8\nsites = [{name = 'a', count = 9}]"), 200, 200, area).bytes ==
              Minimap(red_world(hills), 200, 200, area).bytes);
}

TEST(ColorMap, ThreadsChangeNoByteAndARefusedOrCancelledMapWritesNone) {
  const World world(Recipe::preset("desert"));
  Minimap map(world, 260, 130, {{}, {500, 250}});
  map.options.threads = 1;
  EXPECT_TRUE(world.draw_map(map.options) == map.bytes);

  std::vector<std::uint8_t> bytes(map.bytes.size(), 7);
  const auto status_with = [&](const auto& change) {
    knoll_map_options options = map.options;
    change(options);
    return knoll_world_draw_map(world, &options, bytes.data(), bytes.size());
  };
  EXPECT_EQ(status_with([](knoll_map_options& own) { own.area = {}; }), KNOLL_ERROR_ARGUMENT);
  EXPECT_THAT(knoll_message(), testing::HasSubstr("endless"));
  EXPECT_EQ(status_with([](knoll_map_options& own) { own.area.size[0] = -1; }), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(status_with([](knoll_map_options& own) { own.area.size[1] = HUGE_VAL; }), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(status_with([](knoll_map_options& own) { own.width = 261; }), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(status_with([](knoll_map_options& own) { own.rows = 0; }), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(status_with([](knoll_map_options& own) { own.progress = [](void*, const char*, double) { return 0; }; }),
            KNOLL_ERROR_CANCELLED);
  EXPECT_THAT(bytes, testing::Each(7));
}

}  // namespace
}  // namespace knoll::test
