#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <numbers>

#include "base/exact.hpp"
#include "base/simd.hpp"
#include "support/worlds.hpp"
#include "world/heights/height_ground.hpp"

namespace knoll::test {
namespace {

const std::string rough_planet =
    planet +
    "radius = 100\nspacing = 1.3\nheight = [{type = 'noise', scale = 30, amplitude = 15}, {type "
    "= 'gullies', scale = 12, depth = 1}]\n";

TEST(Planet, EveryBorderHasTheSameHeightsAndNormalsFromAllSides) {
  const World world = world_of(rough_planet);
  Scratch scratch;
  struct Vertex {
    Vec3 normal;
    int uses;
  };
  std::map<std::array<double, 3>, Vertex> vertices;
  for (const ChunkKey& key : all_chunks(world, 0)) {
    const Sheet sheet = world.heights().domain().sheet(key, chunk_cells);
    const Surface surface = world.heights().patch(sheet, sheet.whole(), scratch).surface;
    for (std::size_t i = 0; i < surface.size(); ++i) {
      const DVec3& p = surface.positions[i];
      Vertex& known = vertices.try_emplace({p.x, p.y, p.z}, Vertex{surface.normals[i], 0}).first->second;
      ASSERT_TRUE(same_bits(known.normal, surface.normals[i]));
      ASSERT_GT(dot(surface.normals[i], surface.ups[i]), 0);
      ++known.uses;
    }
  }
  EXPECT_EQ(vertices.size(), 6 * 128 * 128 + 2U) << "Euler's count for a cube";
  EXPECT_EQ(std::ranges::count_if(vertices, [](const auto& entry) { return entry.second.uses == 3; }), 8);
}

TEST(Planet, APatchEqualsThePointQueryOnEveryInstructionSet) {
  const World world = world_of(
      planet +
      "height = [{type = 'noise', scale = 900, octaves = 9, warp = 30}, {type = 'noise', fractal = 'ridged'}]");
  Scratch scratch;
  const Sheet sheet = world.heights().domain().sheet(world.domain().key_at({1, 1, 1}, 0), chunk_cells);
  for (const Window window : {sheet.whole().with_apron(), Window{3, 3, 5, 2}, Window{0, 0, 32, 1}}) {
    const OwnedPositions patch = sheet.positions(window, scratch);
    std::vector<Coordinates> points;
    points.reserve(patch.axes.size());
    for (const std::span<const double> axis : patch.axes) points.emplace_back(axis.begin(), axis.end());
    const std::vector<float> expected = sample_points(*world.field("height"), points);
    for (const std::string& simd : simd_available()) {
      must(cap_simd(simd));
      std::vector<float> values(patch.size());
      world.field("height")->sample(patch, values, scratch);
      EXPECT_TRUE(same_bits(values, expected)) << simd;
      must(cap_simd(""));
    }
  }
}

TEST(Planet, CellsAreNearlyEvenAndNoWiderThanTheSpacing) {
  const World world = world_of(planet + "radius = 100\nspacing = 3\nheight = [{type = 'constant'}]");
  const Chunk chunk = chunk_of(world, all_chunks(world, 0)[0]);
  std::vector<double> areas;
  for (std::size_t i = 0; i < std::size_t{64} * 65; ++i) {
    if (i % 65 == 64) continue;
    const auto& p = chunk.ground.positions;
    ASSERT_LE(length(p[i + 1] - p[i]), 3);
    areas.push_back(length(cross(p[i + 1] - p[i], p[i + 65] - p[i])));
  }
  EXPECT_LT(std::ranges::max(areas) / std::ranges::min(areas), 1.42);
}

TEST(Planet, NeighboursTouchAndKeysHoldTheirOwnGround) {
  const World world = world_of(planet + "radius = 300\nspacing = 2\nheight = [{type = 'constant'}]");
  const HeightDomain& domain = world.heights().domain();
  for (const ChunkKey& key : all_chunks(world, 0)) {
    EXPECT_EQ(domain.key_at(domain.foot(domain.cells_of(key).middle()), 0), key);
    for (const Side side : all_sides) {
      const ChunkKey next = domain.neighbour(key, side);
      EXPECT_EQ(std::ranges::count(all_sides, key, [&](Side back) { return domain.neighbour(next, back); }), 1);
      EXPECT_LT(length(domain.foot(domain.cells_of(key).middle()) - domain.foot(domain.cells_of(next).middle())),
                64 * domain.spacing(0));
    }
  }
}

TEST(Planet, AtEarthsRadiusCentimetreDetailIsAsSmoothAsOnASmallOne) {
  const auto roughness = [](const std::string& radius) {
    const World world = world_of(planet + "spacing = 0.1\nradius = " + radius +
                                 "\nheight = [{type = 'noise', scale = 8, octaves = 1, amplitude = 1}]");
    const Chunk chunk = chunk_of(world, world.domain().key_at({0.3, 0.5, -1}, 0));
    std::vector<float> bends;
    for (std::size_t i = 1; i < 64; ++i)
      bends.push_back(
          length(chunk.ground.positions[i - 1] + chunk.ground.positions[i + 1] - 2.0F * chunk.ground.positions[i]));
    return std::ranges::max(bends);
  };
  EXPECT_LT(roughness("6371000"), 0.004);
  EXPECT_LT(roughness("10"), 0.004);
}

TEST(Planet, GroundThatWouldPassThroughTheCentreIsHeldWithAWarning) {
  const World world = world_of(planet + "radius = 20\nheight = [{type = 'noise', scale = 15, amplitude = 200}]");
  EXPECT_THAT(all_text(world.warnings()), testing::HasSubstr("r.toml:4:10: warning: the ground sinks"));
  for (const ChunkKey& key : all_chunks(world, 0))
    EXPECT_GE(std::ranges::min(chunk_of(world, key).heights.values), -18);
}

TEST(Planet, SnowAndBiomesFollowLatitudeAndAltitude) {
  const auto snow_at = [](const DVec3& way, const std::string& height) {
    const World world =
        world_of(planet +
                 "radius = 5000\nclimate = {equator = 20, poles = -20, cooling = 10, variation = 0}\n"
                 "materials = [{}, {name = 'snow', temperature = [-100, 0]}]\nheight = [{type = 'constant', value = " +
                 height + "}]");
    return chunk_of(world, world.domain().key_at(way, 0)).paint.weights[1];
  };
  EXPECT_EQ(snow_at(direction_at(70, 35), "0"), 0);
  EXPECT_EQ(snow_at(direction_at(70, 55), "0"), 255);
  EXPECT_EQ(snow_at(direction_at(-120, -55), "0"), 255);
  EXPECT_EQ(snow_at(direction_at(10, 0), "250"), 255);
}

/// The painted area in square metres, and the trees in it, of a zone 10 degrees in radius.
std::pair<double, double> zone_at(const std::string& place, int radius) {
  const World world =
      world_of(planet + "spacing = 9\nheight = [{type = 'constant'}]\nradius = " + std::to_string(radius) +
               "\nmaterials = [{}, {mask = 'z'}]\nscatter = [{zone = 'z', min_distance = 3}]\n"
               "zones.z = [{radius = 10, softness = 0, points = [" +
               place + "]}]");
  std::pair<double, double> found;
  for (const ChunkKey& key : all_chunks(world, 0)) {
    const Chunk chunk = chunk_of(world, key);
    const std::vector<std::uint32_t> indices = chunk.triangles();
    for (std::size_t i = 0; i < indices.size(); i += 3) {
      const auto corner = [&](std::size_t k) { return chunk.ground.positions[indices[i + k]]; };
      const double area = length(cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
      for (std::size_t k = 0; k < 3; ++k) found.first += area * chunk.paint.weights[4 * indices[i + k] + 1] / 765;
    }
    found.second += static_cast<double>(chunk.objects.size());
  }
  return found;
}

TEST(Planet, AZoneHasTheSameAreaAndTreesOnAPoleACubeCornerAndTheDateLine) {
  const double cap = 2 * std::numbers::pi * 400 * 400 * (1 - std::cos(10 / 57.29578));
  const double usual_trees = zone_at("[20, 10]", 400).second;
  EXPECT_GT(usual_trees, 700);
  for (const std::string place : {"[0, 90]", "[45, 35.2644]", "[180, 0]", "[45, 0]"}) {
    const auto [area, trees] = zone_at(place, 400);
    EXPECT_NEAR(area / cap, 1, 0.03) << place;
    EXPECT_NEAR(trees / usual_trees, 1, 0.05) << place;
  }
}

TEST(Planet, TheSurroundingsOfAFaceHoldAllThatIsNearAndLittleElse) {
  const World world = world_of(rough_planet);
  const HeightDomain& domain = world.heights().domain();
  const double cells = domain.layout().face_cells;
  for (const double distance : {2.0, 14.0}) {
    for (std::int64_t face = 0; face < 6; ++face) {
      const std::vector<ChartRect> rects = domain.around({face, {0, cells}, {0, cells}}, distance);
      double area = 0;
      for (const ChartRect& rect : rects) area += rect.face == face ? 0 : rect.u.width() * rect.v.width();
      EXPECT_LT(area, 2 * 4 * cells * distance / domain.layout().cell) << "twice a strip along each edge";
      for (int i = 0; i < 4 * 17 * 24; ++i) {
        const double along = cells * (i / 4 % 17) / 16;
        const double edge = cells * (i % 2);
        const DVec3 foot = domain.foot(i % 4 < 2 ? ChartPoint{face, along, edge} : ChartPoint{face, edge, along});
        const double angle = static_cast<double>(floor_div(i, std::int64_t{4} * 17)) * std::numbers::pi / 12 + 0.01;
        const Compass compass = domain.compass(foot);
        const ChartPoint place =
            domain.place_of(foot + (compass.east * std::cos(angle) + compass.north * std::sin(angle)) * distance);
        ASSERT_TRUE(std::ranges::any_of(rects, [&](const ChartRect& rect) { return rect.contains(place); })) << i;
      }
    }
  }
}

TEST(Planet, AZoneStaysPutWhenTheRadiusAndTerrainChange) {
  for (const std::string change :
       {"radius = 60\nheight = [{type = 'constant'}]", "radius = 900\nheight = [{type = 'noise'}]"}) {
    const World world = world_of(planet + change +
                                 "\nzones.z = [{points = [[170, 20], [-160, 20]], radius = 4, softness = 0}, {points = "
                                 "[[-175, 20.6]], radius = 2, softness = 0, erase = true}]");
    const auto at = [&](double longitude, double latitude) {
      const DVec3 p = direction_at(longitude, latitude) * world.domain().space().radius;
      return sample_points(*world.field("z"), {{p.x}, {p.y}, {p.z}})[0];
    };
    EXPECT_EQ(std::tuple(at(170, 23.8), at(170, 24.3), at(180, 20), at(-175, 20.6), at(0, 20)),
              std::tuple(1, 0, 1, 0, 0));
  }
}

}  // namespace
}  // namespace knoll::test
