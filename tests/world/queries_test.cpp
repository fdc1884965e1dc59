#include "world/query/queries.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "support/plumb.hpp"
#include "support/volumes.hpp"
#include "support/worlds.hpp"
#include "world/edits/site_requests.hpp"
#include "world/persist/edit_log.hpp"
#include "world/query/field_grid.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;

const std::string land =
    "height = [{type = 'noise', scale = 40, octaves = 5, amplitude = 12}]\nsea_level = -4\n"
    "materials = [{name = 'grass'}, {name = 'rock', slope = [25, 90]}]\nscatter = [{min_distance = 7}]\n"
    "sites = [{name = 'post', count = 4, area = 100}]\nfields.steep = [{type = 'field', field = 'slope'}]\n";

/// Worlds, each with a place to look at: far from the origin, scaled, and at the corner of a planet's cube.
std::vector<std::pair<World, DVec3>> places() {
  return {{world_of(endless + land), {-30, 0, 20}},
          {world_of(endless + "spacing = 0.7\nworld_scale = 2\n" + land), {3e10, 0, -1e4}},
          {world_of(planet + "radius = 150\n" + land), DVec3(150 / std::numbers::sqrt3)}};
}

/// The finest chunks within 40 m of a place.
std::vector<Chunk> chunks_around(const World& world, const DVec3& place) {
  const Compass compass = world.domain().compass(place);
  std::set<ChunkKey> keys;
  for (int x = -40; x <= 40; x += 4) {
    for (int z = -40; z <= 40; z += 4)
      keys.insert(world.domain().key_at(place + compass.east * (1.0 * x) + compass.north * (1.0 * z), 0));
  }
  std::vector<Chunk> chunks(keys.size());
  std::ranges::transform(keys, chunks.begin(), [&](const ChunkKey& key) { return chunk_of(world, key); });
  return chunks;
}

DVec3 random_offset(Random random, double reach) {
  return {random.with(0).between(-reach, reach), random.with(1).between(-reach, reach),
          random.with(2).between(-reach, reach)};
}

TEST(Queries, GroundIsKnownBeforeAnyChunkIsMadeAndLiesOnTheFinestMesh) {
  Scratch scratch;
  for (const auto& [world, place] : places()) {
    std::vector<DVec3> points(300);
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = place + random_offset(Random{i}, 20);
    const std::vector<GroundPoint> found = ground_at(world, points, scratch);
    const Plumb mesh(corners_of(chunks_around(world, place)), world.domain().curvature() > 0);
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_LT(mesh.gap(found[i].position), 1e-4);
      ASSERT_LT(length(cross(found[i].position - points[i], world.domain().compass(points[i]).up)), 1e-4);
      ASSERT_NEAR(found[i].altitude, world.domain().altitude(found[i].position), 1e-4);
      ASSERT_NEAR(found[i].water_depth, std::max(*world.sea_level() - found[i].altitude, 0.0), 1e-9);
    }
  }
}

TEST(Queries, NormalsAndMaterialsAreThoseOfTheTriangles) {
  Scratch scratch;
  for (const auto& [world, place] : places()) {
    const Chunk chunk = chunk_of(world, world.domain().key_at(place, 0));
    const std::vector<std::uint32_t> indices = chunk.triangles();
    std::set<std::uint32_t> materials;
    for (std::size_t i = 0; i < indices.size(); i += 51) {
      const auto corner = [&](std::size_t which) { return DVec3(chunk.ground.positions[indices[i + which]]); };
      const DVec3 middle = chunk.origin + (corner(0) + corner(1) + corner(2)) / 3.0;
      const GroundPoint found = ground_at(world, std::array{middle}, scratch)[0];
      ASSERT_GT(dot(DVec3(found.normal), unit(cross(corner(1) - corner(0), corner(2) - corner(0)))), 0.99999);
      double rock = 0;
      for (std::size_t j = i; j < i + 3; ++j) rock += chunk.paint.weights[indices[j] * chunk.paint.stride + 1] / 765.0;
      ASSERT_NEAR(found.weights[1], rock, 0.01);
      ASSERT_EQ(found.material, found.weights[1] > found.weights[0] ? 1U : 0U);
      materials.insert(found.material);
    }
    EXPECT_EQ(materials.size(), 2U);
  }
}

/// Tries every triangle, by where the ray crosses its plane.
double first_crossing(const std::vector<DVec3>& corners, const DVec3& origin, const DVec3& direction) {
  double first = 1e300;
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const std::array own{corners[i] - origin, corners[i + 1] - origin, corners[i + 2] - origin};
    const DVec3 normal = cross(own[1] - own[0], own[2] - own[0]);
    const double distance = dot(own[0], normal) / dot(direction, normal);
    const auto is_inside = [&](std::size_t a, std::size_t b) {
      return dot(cross(own[b] - own[a], direction * distance - own[a]), normal) >= 0;
    };
    if (distance >= 0 && distance < first && is_inside(0, 1) && is_inside(1, 2) && is_inside(2, 0)) first = distance;
  }
  return first;
}

TEST(Queries, RaysMeetTheFirstTriangleInTheirWay) {
  Scratch scratch;
  for (const auto& [world, place] : places()) {
    const std::vector<DVec3> corners = corners_of(chunks_around(world, place));
    int hits = 0;
    for (std::uint64_t i = 0; i < 100; ++i) {
      const DVec3 origin = place + random_offset(Random{i}, 7);
      const DVec3 direction = i % 10 == 0 ? -world.domain().compass(origin).up : random_offset(Random{i}.with(9), 3);
      const std::optional<RayHit> hit = must(cast_ray(world, origin, direction, 25, scratch));
      const double expected = first_crossing(corners, origin, unit(direction));
      ASSERT_EQ(hit.has_value(), expected <= 25) << i;
      if (!hit) continue;
      ++hits;
      EXPECT_NEAR(hit->distance, expected, 0.005);
      EXPECT_LT(length(hit->ground.position - origin - unit(direction) * expected), 0.005);
    }
    EXPECT_THAT(hits, testing::AllOf(testing::Gt(20), testing::Lt(90)));
    const DVec3 up = world.domain().compass(place).up;
    EXPECT_FALSE(must(cast_ray(world, place + up * 99.0, up + 0.1, INFINITY, scratch)));
    EXPECT_NEAR(must(cast_ray(world, place + up * 1e7, -up, INFINITY, scratch))->distance, 1e7, 40);
  }
}

TEST(Queries, ObjectsInAnAreaAreThoseOfTheChunks) {
  Scratch scratch;
  for (const auto& [world, place] : places()) {
    const Compass compass = world.domain().compass(place);
    std::multiset<std::uint64_t> expected;
    for (const Chunk& chunk : chunks_around(world, place)) {
      for (const Object& object : chunk.objects) {
        const DVec3 up = world.domain().compass(object.position).up;
        const DVec3 offset = object.position - up * world.domain().altitude(object.position) - place;
        if (std::fabs(dot(offset, compass.east)) < 35 && std::fabs(dot(offset, compass.north)) < 25)
          expected.insert(object.id);
      }
    }
    std::multiset<std::uint64_t> found;
    for (const Object& object : must(objects_in(world, {place, {70, 50}}, {}, scratch))) found.insert(object.id);
    EXPECT_GE(found.size(), 3U);
    EXPECT_EQ(found, expected);
  }
}

TEST(Queries, AGridOfAFieldHasTheBitsOfItsPoints) {
  Scratch scratch;
  for (const auto& [world, place] : places()) {
    for (const auto& [name, count] : {std::pair<const char*, std::array<std::size_t, 3>>("height", {259, 1, 258}),
                                      {"height", {1, 3, 5}},
                                      {"steep", {17, 2, 3}}}) {
      const PointGrid grid{place, {0.3, 2, -1.7}, count};
      std::vector<DVec3> points(count[0] * count[1] * count[2]);
      for (std::size_t i = 0; i < points.size(); ++i) {
        const std::array index{i % count[0], i / count[0] % count[1], i / count[0] / count[1]};
        points[i] = place + grid.step * DVec3(index[0], index[1], index[2]);
      }
      const Field field = must(world.field(name));
      std::vector<float> expected(points.size());
      sample_field(world, field, points, expected, scratch);
      std::vector<float> values(points.size());
      must(sample_field_grid(world, field, grid, values, scratch));
      EXPECT_TRUE(same_bits(values, expected)) << name;
      EXPECT_GT(deviation(values), 0);
      values.pop_back();
      EXPECT_FALSE(sample_field_grid(world, field, grid, values, scratch));
    }
  }
}

TEST(EditLog, ReplaysToTheSameGroundAndRefusesDamageAndOtherWorlds) {
  const World world = world_of(endless + land);
  Scratch scratch;
  World edited = world;
  for (const double x : {20, 40}) edited = must(with_sites(edited, {"post", {{x, 0, 30}, {70, 70}}, 2}, scratch)).world;
  const std::string log = edit_log_of(edited);
  const auto heights_of = [](const World& any) { return chunk_of(any, {}).heights.values; };
  EXPECT_NE(heights_of(edited), heights_of(world));
  EXPECT_EQ(heights_of(must(with_edit_log(world_of(endless + land), log))), heights_of(edited));
  EXPECT_EQ(heights_of(must(with_edit_log(edited, edit_log_of(world)))), heights_of(world));
  EXPECT_TRUE(must(with_edit_log(edited, log)).changes_from(edited).empty());

  EXPECT_THAT(all_text(with_edit_log(world_of(endless + "seed = 1\n" + land), log).error()),
              HasSubstr("another world"));
  for (std::size_t i = 0; i < log.size(); ++i) {
    std::string damaged = log;
    damaged[i] ^= 4;
    EXPECT_FALSE(with_edit_log(world, damaged)) << i;
    EXPECT_FALSE(with_edit_log(world, log.substr(0, i))) << i;
  }
}

}  // namespace
}  // namespace knoll::test
