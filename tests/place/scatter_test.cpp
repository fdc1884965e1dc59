#include <algorithm>
#include <map>
#include <set>

#include "base/exact.hpp"
#include "models/models.hpp"
#include "support/worlds.hpp"
#include "world/edits/digging.hpp"
#include "world/query/queries.hpp"

namespace knoll::test {
namespace {

const std::string flat_world = endless + "height = [{type = 'constant'}]\n";

std::vector<Object> objects_in(const World& world, const ChartRect& rect) {
  Scratch scratch;
  return world.objects(0, {rect}, scratch);
}

std::vector<Object> by_id(std::vector<Object> objects) {
  std::ranges::sort(objects, {}, &Object::id);
  return objects;
}

double least_distance(const std::vector<Object>& objects) {
  double least = 1e300;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) least = std::min(least, length(objects[i].position - objects[j].position));
  }
  return least;
}

double distance_to_nearest(const std::vector<Object>& objects, const DVec3& point) {
  double least = 1e300;
  for (const Object& object : objects) least = std::min(least, length(object.position - point));
  return least;
}

DVec3 turned(const Object& object, const DVec3& v) { return rotated(v, object.rotation); }

/// The distance from a point to the plane of the chunk's triangle that is straight above or below it.
double gap_to_mesh(const Chunk& chunk, const DVec3& point, const DVec3& up) {
  const std::vector<std::uint32_t> indices = chunk.triangles();
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    const auto corner = [&](std::size_t k) {
      return chunk.origin - point + DVec3(chunk.ground.positions[indices[i + k % 3]]);
    };
    const auto is_inside = [&](std::size_t k) { return dot(cross(corner(k), corner(k + 1)), up) >= -1e-5; };
    if (is_inside(0) && is_inside(1) && is_inside(2))
      return std::fabs(dot(unit(cross(corner(1) - corner(0), corner(2) - corner(0))), corner(0)));
  }
  return 1e9;
}

TEST(Scatter, SixteenShuffledPiecesGiveTheObjectsOfOneWithNoPairTooNearAndNoBareStrip) {
  const World world = world_of(flat_world + "scatter = [{min_distance = 4}]");
  const std::vector<Object> whole = by_id(objects_in(world, {0, {-128, 128}, {-128, 128}}));
  std::vector<Object> pieces;
  for (int i = 0; i < 16; ++i)
    std::ranges::copy(chunk_of(world, {i * 7 % 4 - 2, 0, i * 7 % 16 / 4 - 2, 0}).objects, std::back_inserter(pieces));
  EXPECT_TRUE(same_bits(by_id(pieces), whole));
  EXPECT_EQ(std::ranges::adjacent_find(whole, {}, &Object::id), whole.end());
  EXPECT_GE(least_distance(whole), 4);
  EXPECT_GT(static_cast<double>(whole.size()), 0.5 * 64 * 64);
  const auto near_borders =
      std::ranges::count_if(whole, [](const Object& o) { return std::fabs(std::remainder(o.position.x, 64)) < 4; });
  EXPECT_NEAR(static_cast<double>(near_borders) / static_cast<double>(whole.size()), 0.125, 0.015);
  for (int i = -120; i < 120; ++i) ASSERT_LT(distance_to_nearest(whole, DVec3(64, 0, i)), 8);
}

/// Terraces give many cells whose diagonals tie, and scaling rounds the heights.
TEST(Scatter, StandsOnTheMeshOfAScaledWorldWhoseDiagonalsTie) {
  const World world = world_of(endless + R"(world_scale = 0.3
height = [{type = 'noise', scale = 20, amplitude = 30}, {type = 'terrace', step = 1, sharpness = 1}]
scatter = [{min_distance = 1.3}])");
  Scratch scratch;
  for (const std::optional<double> max_error : {std::optional<double>(), std::optional(0.2)}) {
    const Chunk chunk = world.generate({}, scratch, max_error);
    ASSERT_GT(chunk.objects.size(), 1000U);
    const auto is_off = [&](const Object& object) { return gap_to_mesh(chunk, object.position, {0, 1, 0}) > 1e-4; };
    EXPECT_EQ(std::ranges::count_if(chunk.objects, is_off), 0);
  }
}

TEST(Scatter, KeepsItsDistanceOverTheEdgesAndCornersOfAPlanetOfAnySize) {
  for (const std::string keys :
       {"radius = 90\nscatter = [{min_distance = 4}]", "radius = 10\nscatter = [{min_distance = 4}]",
        "radius = 90\nscatter = [{min_distance = 4, randomness = 0.2}]"}) {
    const World world = world_of((planet + "spacing = 1.2\nheight = [{type = 'constant'}]\n").append(keys));
    std::vector<Object> all;
    for (const ChunkKey& key : all_chunks(world, 0))
      std::ranges::copy(chunk_of(world, key).objects, std::back_inserter(all));
    EXPECT_GE(least_distance(all), 3.99) << keys;
    std::vector<Object> by_faces;
    for (const ChunkKey& key : world.domain().roots({}, 0))
      std::ranges::copy(objects_in(world, world.domain().cells_of(key)), std::back_inserter(by_faces));
    EXPECT_TRUE(same_bits(by_id(all), by_id(by_faces))) << keys;
    for (int i = -10; i <= 10; ++i)
      ASSERT_LT(distance_to_nearest(all, unit(DVec3(1, i / 10.0, 1)) * world.domain().space().radius), 9) << keys;
  }
}

TEST(Scatter, OneBlockOfMaterialsAndRulesServesAPlaneAndSpheresOfAnyRadius) {
  const std::string block = R"(sea_level = -3
height = [{type = "noise", scale = 50, octaves = 3, amplitude = 18}, {type = "terrace", step = 6, sharpness = 0.9}]
materials = [{name = "grass"}, {name = "sand", max_altitude = 1, altitude_blend = 0}, {name = "rock", slope = [40, 90], slope_blend = 0}]
scatter = [{model = "pine", min_distance = 2.5, materials = ["grass", "rock"], max_altitude = 9}, {min_distance = 5, slope = [50, 90], align = 1}])";
  for (const std::string& start : {endless, planet + "radius = 80\n", planet + "radius = 6371000\n"}) {
    const World world = world_of(start + block);
    std::array<int, 2> counts{};
    for (const DVec3 way : {DVec3(1, 1, 1), DVec3(-90, -700, 20), DVec3(-300, 40, -100)}) {
      const Chunk chunk = chunk_of(world, world.domain().key_at(way, 0));
      for (std::size_t i = 0; i < chunk.heights.values.size(); ++i) {
        const double slope =
            acos_degrees(dot(DVec3(chunk.ground.normals[i]),
                             world.domain().compass(chunk.origin + DVec3(chunk.ground.positions[i])).up));
        if (std::fabs(slope - 40) < 0.1 || std::fabs(chunk.heights.values[i] - 1) < 0.01) continue;
        ASSERT_EQ(chunk.paint.weights[4 * i + (slope > 40 ? 2 : chunk.heights.values[i] < 1)], 255) << start;
      }
      for (const Object& object : chunk.objects) {
        const DVec3 up = world.domain().compass(object.position).up;
        const double altitude = world.domain().altitude(object.position);
        const double lean = acos_degrees(dot(turned(object, {0, 1, 0}), up));
        ASSERT_LT(gap_to_mesh(chunk, object.position, up), 1e-4) << start;
        ASSERT_GT(altitude, -3);
        ASSERT_TRUE(object.rule == 0 ? lean < 0.1 && altitude < 9.001 : lean > 49.9) << start << lean;
        ++counts[object.rule];
      }
    }
    EXPECT_GT(counts[0], 30) << start;
    EXPECT_GT(counts[1], 3) << start;
  }
}

TEST(Scatter, DiggingAHollowInAPlanetChangesOnlyTheObjectsInItAndKeepsTheirDistance) {
  const auto objects_with = [](const std::string& depth) {
    const World world =
        world_of(planet +
                 "radius = 60\nspacing = 0.8\nscatter = [{min_distance = 3}]\nheight = [{type = 'sculpt', strokes = "
                 "[{action = 'lower', points = [[45, 0]], radius = 40, softness = 0.3, height = " +
                 depth + "}]}]");
    std::vector<Object> all;
    for (const ChunkKey& key : all_chunks(world, 0))
      std::ranges::copy(chunk_of(world, key).objects, std::back_inserter(all));
    return by_id(all);
  };
  const auto is_in_hollow = [](const Object& object) {
    return dot(unit(object.position), direction_at(45, 0)) > cos_degrees(45);
  };
  std::vector<Object> before = objects_with("0");
  std::vector<Object> after = objects_with("20");
  EXPECT_GE(least_distance(after), 3);
  EXPECT_GT(std::erase_if(after, is_in_hollow), std::erase_if(before, is_in_hollow) / 3);
  EXPECT_TRUE(same_bits(before, after));
}

/// A chunk seats objects on its own vertices and skips rules by its altitudes, and a query does neither.
TEST(Scatter, AChunkHasTheObjectsOfAQueryAtTheLimitsOfTheirAltitudesAndBesideCraters) {
  const std::string rules =
      "sea_level = -9\nheight = [{type = 'noise', scale = 400, amplitude = 40}]\nscatter = ["
      "{min_distance = 5, min_altitude = 9, altitude_noise = 3, noise_scale = 9}, {min_distance = 3},"
      "{min_distance = 4, max_altitude = -4, altitude_blend = 5, materials = ['grass']}]\n";
  Scratch scratch;
  for (const std::string kind : {"format = 2\nkind = 'endless'\n", "format = 2\nkind = 'planet'\nradius = 300\n"}) {
    const World whole = world_of(kind + rules);
    const Domain& domain = whole.domain();
    const DVec3 home = ground_at(whole, std::array{domain.home()}, scratch)[0].position;
    const World world = must(with_brush(whole, {.position = home, .radius = 9}, scratch)).world;
    std::array<std::size_t, 3> counts{};
    ChunkKey key = domain.key_at(home, 0);
    for (int i = 0; i < 16; ++i, key = domain.neighbour(key, Side::east)) {
      std::vector<Object> asked;
      for (std::size_t rule = 0; rule < counts.size(); ++rule) {
        const std::vector<Object> own = world.objects(rule, domain.cells_of(key), scratch);
        asked.insert(asked.end(), own.begin(), own.end());
        counts[rule] += own.size();
      }
      EXPECT_TRUE(std::ranges::equal(chunk_of(world, key).objects, asked,
                                     [](const Object& a, const Object& b) {
                                       return a.id == b.id && a.position == b.position && a.rotation == b.rotation;
                                     }))
          << kind << i;
    }
    EXPECT_GT(std::ranges::min(counts), 0U);
  }
}

TEST(Scatter, NoRandomnessPlantsAnOrchard) {
  const auto orchard =
      objects_in(world_of(flat_world + "scatter = [{min_distance = 5, randomness = 0}]"), {0, {0, 100}, {0, 100}});
  std::set<double> columns;
  for (const Object& object : orchard) columns.insert(object.position.x);
  EXPECT_EQ(orchard.size(), 400U);
  EXPECT_EQ(columns.size(), 20U);
  for (const std::string randomness : {"0.3", "0.5", "0.51", "0.8"}) {
    EXPECT_GE(least_distance(objects_in(
                  world_of((flat_world + "scatter = [{min_distance = 5, randomness = ").append(randomness) + "}]"),
                  {0, {0, 150}, {0, 150}})),
              5);
  }
}

TEST(Scatter, DensityAndClumpingThinTheSameObjectsAndTerrainDoesNotMoveThem) {
  const auto ids = [](const std::string& recipe) {
    std::map<std::uint64_t, DVec2> found;
    for (const Object& object : objects_in(world_of(recipe), {0, {0, 800}, {0, 800}}))
      found[object.id] = {object.position.x, object.position.z};
    return found;
  };
  const auto full = ids(flat_world + "scatter = [{min_distance = 5}]");
  const auto thinned = ids(flat_world + "scatter = [{min_distance = 5, density = 0.3}]");
  const auto clumped = ids(flat_world + "scatter = [{min_distance = 5, clumping = 1}]");
  EXPECT_EQ(ids(endless + "height = [{type = 'noise'}]\nscatter = [{min_distance = 5}]"), full);
  EXPECT_NEAR(static_cast<double>(thinned.size()) / static_cast<double>(full.size()), 0.3, 0.015);
  for (const auto& [id, place] : thinned) ASSERT_EQ(full.at(id), place);
  const auto unevenness = [](const std::map<std::uint64_t, DVec2>& objects) {
    std::vector<float> counts(400);
    for (const auto& [id, place] : objects)
      ++counts[static_cast<std::size_t>(place.x / 40) * 20 + static_cast<std::size_t>(place.y / 40)];
    return deviation(counts) / mean(counts);
  };
  EXPECT_GT(unevenness(clumped), 2 * unevenness(thinned));
}

TEST(Scatter, ScaleTurnAndTiltFillTheirRanges) {
  const auto objects = objects_in(
      world_of("world_scale = 2\n" + flat_world + "scatter = [{scale = [1, 3], turn = [90, 90], tilt = [5, 10]}]"),
      {0, {0, 200}, {0, 200}});
  std::vector<double> tilts;
  for (const Object& object : objects) {
    tilts.push_back(acos_degrees(turned(object, {0, 1, 0}).y));
    ASSERT_GT(turned(object, {0, 0, 1}).x, 0.98) << "a quarter turn anticlockwise takes south to east";
  }
  EXPECT_NEAR(std::ranges::min(tilts), 5, 0.1);
  EXPECT_NEAR(std::ranges::max(tilts), 10, 0.1);
  EXPECT_NEAR(std::ranges::min(objects, {}, &Object::scale).scale, 2, 0.1);
  EXPECT_NEAR(std::ranges::max(objects, {}, &Object::scale).scale, 6, 0.1);
}

TEST(Scatter, AZoneOnAPlaneMasksALayerAMaterialAndARule) {
  const World world = world_of(
      endless +
      "zones.z = [{points = [[20, 20], [40, 20]], radius = 10, softness = 0}]\nmaterials = [{}, {mask = 'z'}]\n"
      "height = [{type = 'constant', value = 3, mask = 'z'}]\nscatter = [{zone = 'z', min_distance = 2}]");
  const Chunk chunk = chunk_of(world, {});
  EXPECT_EQ(std::pair(chunk.heights.at(30, 29), chunk.heights.at(30, 31)), std::pair(3.0F, 0.0F));
  EXPECT_EQ(chunk.paint.weights[4 * (29 * 65 + 30) + 1], 255);
  EXPECT_GT(chunk.objects.size(), 70U);
  for (const Object& object : chunk.objects) ASSERT_LE(std::fabs(object.position.z - 20), 10);
}

TEST(Scatter, ACoarseChunkHoldsTheObjectsOfItsFineOnesUntilTheyAreTooSmallForIt) {
  const World world = world_of(endless + "height = [{type = 'noise'}]\nscatter = [{model = 'pine'}]");
  std::vector<Object> fine;
  for (const ChunkKey& key : world.domain().children({-1, 0, 0, 1}))
    std::ranges::copy(chunk_of(world, key).objects, std::back_inserter(fine));
  EXPECT_TRUE(same_bits(by_id(chunk_of(world, {-1, 0, 0, 1}).objects), by_id(fine)));
  EXPECT_TRUE(chunk_of(world, {0, 0, 0, 7}).objects.empty());
}

TEST(Models, BuiltInOnesAreRootedFaceOutwardAndHaveACheaperLikeness) {
  for (const std::string& name : built_in_model_names()) {
    const Model model = *make_model(name, {}, Random{3});
    const Mesh& mesh = model.parts[0].mesh;
    double volume = 0;
    for (std::size_t i = 0; i < mesh.positions.size(); i += 3)
      volume += dot(mesh.positions[i], cross(mesh.positions[i + 1], mesh.positions[i + 2])) / 6;
    // These two are flat leaves, each with a front and a back.
    const bool is_flat = name == "fern" || name == "reeds";
    EXPECT_TRUE(is_flat ? std::fabs(volume) < 1e-6 : volume > 0.1) << name << " has a volume of " << volume;
    EXPECT_LT(std::ranges::min(mesh.positions, {}, [](const Vec3& p) { return p.y; }).y, -0.1) << name;
    EXPECT_LT(mesh.indices.size(), 3 * 800U) << name;
    EXPECT_LT(2 * model.distant[0].mesh.indices.size(), mesh.indices.size()) << name;
  }
}

}  // namespace
}  // namespace knoll::test
