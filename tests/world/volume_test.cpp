#include <gmock/gmock.h>

#include <set>

#include "base/exact.hpp"
#include "stream/detail.hpp"
#include "support/meshes.hpp"
#include "support/volumes.hpp"
#include "view/camera/shot.hpp"
#include "world/query/queries.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;

World shaped(const std::string& layers, const std::string& more = "") {
  return world_of(volume + "size = [64, 64, 64]\ndensity = [" + layers + "]\n" + more);
}

double volume_of(const World& world) { return enclosed(corners_of(all_cubes(world))); }

const std::string rock = volume + R"(size = [128, 96, 96]
density = [{type = "ellipsoid", size = [110, 70, 80]}, {type = "noise", scale = 30, octaves = 3, amplitude = 8},
           {type = "craters", scale = 30, smallest = 15}, {type = "caves", scale = 30, smoothness = 2}]
materials = [{name = "rock"}, {name = "dirt", slope = [0, 25]}]
)";

TEST(Volume, SolidsAndTheirBlendsHoldWhatGeometrySays) {
  const std::string sphere = R"({type = "ellipsoid", size = [40, 40, 40]})";
  const double ball = 4 * pi / 3 * 8000;
  const std::vector<std::pair<std::string, double>> cases{
      {R"({type = "ellipsoid", size = [50, 30, 40], rotation = [20, 30, 40]})", 4 * pi / 3 * 25 * 15 * 20},
      {R"({type = "box", size = [40, 20, 30], rotation = [0, 30, 10]})", 24'000},
      {R"({type = "box", size = [40, 40, 40], rounding = 20})", ball},
      {R"({type = "capsule", position = [-9, -12, 0], end = [9, 12, 0], radius = 10})",
       pi * 100 * 30 + 4 * pi / 3 * 1000},
      {sphere + R"(, {type = "plane", normal = [1, 2, 3], blend = "intersection", smoothness = 0.01})", ball / 2},
      {sphere + R"(, {type = "ellipsoid", size = [20, 20, 20], blend = "difference", smoothness = 0.01})",
       ball * 7 / 8},
      {R"({type = "ellipsoid", size = [24, 24, 24], position = [-16, 0, 0]},
          {type = "ellipsoid", size = [24, 24, 24], position = [16, 0, 0], smoothness = 1})",
       8 * pi / 3 * 1728}};
  for (const auto& [layers, expected] : cases) EXPECT_NEAR(volume_of(shaped(layers)) / expected, 1, 0.012) << layers;
}

TEST(Volume, RockAtTheWallsIsClosed) {
  const World world = world_of(volume + "size = [70, 40, 33]\ndensity = [{type = \"constant\", value = 100}]");
  const std::vector<DVec3> corners = corners_of(all_cubes(world));
  EXPECT_EQ(manifold_faults(corners), "");
  EXPECT_NEAR(enclosed(corners) / (70 * 40 * 33), 1, 0.01);
}

TEST(Volume, ARoughRockIsManifoldAndItsChunksAgreeAtTheirBorders) {
  const std::vector<Chunk> chunks = all_cubes(world_of(rock));
  EXPECT_EQ(manifold_faults(corners_of(chunks)), "");
  std::map<std::array<double, 3>, std::pair<Vec3, int>> seen;
  int shared = 0;
  for (const Chunk& chunk : chunks) {
    for (const std::uint32_t i : std::set(chunk.ground.indices.begin(), chunk.ground.indices.end())) {
      const DVec3 at = chunk.origin + DVec3(chunk.ground.positions[i]);
      const std::pair own(chunk.ground.normals[i], int{chunk.paint.weights[i * chunk.paint.stride]});
      const auto [entry, is_new] = seen.try_emplace({at.x, at.y, at.z}, own);
      shared += is_new ? 0 : 1;
      ASSERT_TRUE(entry->second == own);
    }
  }
  EXPECT_GT(shared, 1000);
}

TEST(Volume, AFieldTooWildToSkipSafelyStillCloses) {
  const World world = world_of(volume + R"(size = [128, 96, 96]
    density = [{type = "noise", scale = 9, octaves = 1, amplitude = 1}, {type = "remap", from = [0.62, 0.7], to = [-900, 900]}])");
  const std::vector<DVec3> corners = corners_of(all_cubes(world));
  EXPECT_FALSE(corners.empty());
  EXPECT_EQ(manifold_faults(corners), "");
}

TEST(Volume, MixedLevelsLeaveNoCrack) {
  const World world = world_of(volume + R"(size = [256, 256, 256]
    density = [{type = "ellipsoid", size = [240, 120, 200]}, {type = "noise", scale = 50, octaves = 3, amplitude = 15}])");
  std::set<int> levels;
  std::vector<DVec3> corners;
  for (const ChosenChunk& chosen : choose_chunks(world, {.eye = {110, 20, 10}, .distance = 1000, .cell_angle = 0.2})) {
    levels.insert(chosen.key.level);
    add_corners(chunk_of(world, chosen.key), chosen.coarse_sides, corners);
  }
  EXPECT_GE(levels.size(), 3U);
  // The areas of a closed surface, as vectors, add up to nothing.
  DVec3 area(0);
  for (std::size_t i = 0; i < corners.size(); i += 3)
    area += cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i]);
  EXPECT_LT(length(area), 1e-6);
  EXPECT_LT(unmatched_edges(corners, 1e-5), corners.size() / 2000);
}

TEST(Volume, EmptyAndSolidChunksHoldNextToNothing) {
  const World world =
      world_of(volume + "size = [2048, 2048, 2048]\ndensity = [{type = \"ellipsoid\", size = [900, 900, 900]}]");
  for (const DVec3& point : {DVec3(0), DVec3(900)})
    EXPECT_LT(chunk_of(world, world.domain().key_at(point, 0)).bytes(), sizeof(Chunk) + 256);
  EXPECT_GT(chunk_of(world, world.domain().key_at({450, 5, 5}, 0)).ground.indices.size(), 3000U);
}

TEST(Volume, MoreCavesLeaveLessRock) {
  const auto with_caves = [](const std::string& amount) {
    return volume_of(shaped(
               R"({type = "ellipsoid", size = [60, 60, 60]}, {type = "caves", scale = 15, smoothness = 0.01, amount = )" +
               amount + "}")) /
           (4 * pi / 3 * 27'000);
  };
  EXPECT_NEAR(with_caves("0"), 1, 0.005);
  EXPECT_NEAR(with_caves("0.3"), 0.88, 0.08);
  EXPECT_NEAR(with_caves("1"), 0.48, 0.1);
}

TEST(Volume, CrumbsAreDroppedOnRequestAndLargerBodiesStay) {
  const std::string bodies = R"({type = "ellipsoid", size = [30, 30, 30], position = [-14, 14, 0]},
      {type = "ellipsoid", size = [20, 20, 20], position = [18, 0, 18], smoothness = 0.01},
      {type = "ellipsoid", size = [10, 10, 10], position = [0, -20, 0], smoothness = 0.01})";
  const World swept = shaped(bodies, "[volume]\ncrumbs = 1000");
  EXPECT_NEAR(volume_of(shaped(bodies)) - volume_of(swept), 4 * pi / 3 * 125, 20);
  EXPECT_EQ(manifold_faults(corners_of(all_cubes(swept))), "");
}

TEST(Volume, RaysMeetTheFinestTrianglesAndTheirMaterials) {
  const World world = world_of(rock);
  Scratch scratch;
  for (const Chunk& chunk : all_cubes(world)) {
    for (std::size_t first = 0; first < chunk.ground.indices.size(); first += 900) {
      const auto corner = [&](std::size_t which) {
        return chunk.origin + DVec3(chunk.ground.positions[chunk.ground.indices[first + which]]);
      };
      const DVec3 middle = (corner(0) + corner(1) + corner(2)) / 3.0;
      const DVec3 normal = unit(cross(corner(1) - corner(0), corner(2) - corner(0)));
      const RayHit hit = must(cast_ray(world, middle + normal * 1e-3, -normal, 5, scratch)).value_or(RayHit{});
      ASSERT_NEAR(hit.distance, 1e-3, 1e-6);
      ASSERT_GT(dot(DVec3(hit.ground.normal), normal), 0.9999);
      double weight = 0;
      for (std::size_t which = 0; which < 3; ++which)
        weight += chunk.paint.weights[chunk.ground.indices[first + which] * chunk.paint.stride] / 765.0;
      ASSERT_NEAR(hit.ground.weights[0], weight, 1e-3);
    }
  }
  EXPECT_FALSE(must(cast_ray(world, {0, 200, 0}, {1, 0, 0}, 1e9, scratch)));
}

TEST(Volume, GroundIsFoundAlongTheLocalUpFromAboveAndFromWithin) {
  const World world = shaped(R"({type = "ellipsoid", size = [50, 50, 50]})", "world_scale = 2");
  Scratch scratch;
  const DVec3 way = unit(DVec3(1, -2, 3));
  for (const GroundPoint& ground : ground_at(world, std::array{way * 60.0, way * 20.0}, scratch))
    EXPECT_LT(length(ground.position - way * 50.0), 0.3);
  EXPECT_NEAR(must(cast_ray(world, way * 1e7, -way, 1e9, scratch)).value_or(RayHit{}).distance, 1e7 - 50, 0.05);
}

TEST(Volume, ScatterStandsOnTheMeshKeepsItsDistanceAndCoversEverySide) {
  const World world = shaped(R"({type = "ellipsoid", size = [56, 56, 56]})", "[[scatter]]\nmin_distance = 3");
  std::vector<Object> objects;
  for (const Chunk& chunk : all_cubes(world)) {
    EXPECT_NEAR(static_cast<double>(chunk.objects.size()), 0.55 * (4 * pi * 28 * 28 / 8) / 9, 22);
    objects.insert(objects.end(), chunk.objects.begin(), chunk.objects.end());
  }
  Scratch scratch;
  for (const Object& object : objects) {
    const DVec3 up = unit(object.position);
    ASSERT_NEAR(must(cast_ray(world, object.position + up, -up, 2, scratch)).value_or(RayHit{}).distance, 1, 1e-6);
    const auto [x, y, z, w] = object.rotation;
    ASSERT_GT(dot(DVec3(2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)), up), 0.999);
    ASSERT_EQ(std::ranges::count_if(objects,
                                    [&](const Object& other) { return length(other.position - object.position) < 3; }),
              1);
  }
  EXPECT_EQ(must(objects_in(world, {DVec3(0), DVec2(100)}, {}, scratch)).size(), objects.size());
}

TEST(Volume, TheGroundViewStandsInTheSunOnABodyAndNotOnItsMoon) {
  const World world = world_of(volume + R"(size = [400, 256, 256]
    density = [{type = "ellipsoid"}, {type = "ellipsoid", position = [60, 110, 0], size = [24, 24, 24]}])");
  const Shot shot = choose_shot(world, View::ground, 16.0 / 9);
  EXPECT_NEAR(length(shot.camera.eye), 104, 2.5);
  EXPECT_GT(dot(unit(shot.camera.eye), shot.sun), 0.25);
  EXPECT_GT(dot(unit(shot.camera.eye), shot.camera.up), 0.95);
}

TEST(Volume, WhatItCannotHaveIsRefusedByName) {
  const std::string egg = "density = [{type = \"ellipsoid\"}]\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {volume, "gives the volume no shape"},
      {volume + egg + "size = [3000, 100, 100]", "3000 voxels a side is over the limit of 2048"},
      {volume + egg + "size = [100, 100]", "three numbers"},
      {volume + egg + "sea_level = 0", "no sea"},
      {volume + "[[height]]\ntype = \"noise\"", "no [[height]]"},
      {endless + egg + "[[height]]\ntype = \"noise\"", "only a volume"},
      {volume + egg + "[[volume.strokes]]\naction = \"paint\"\nmaterial = \"rokc\"", "no material named 'rokc'"},
      {volume + egg + "[[volume.strokes]]\nshape = \"capsule\"", "needs an 'end'"},
      {volume + egg + "[[volume.strokes]]\nposition = [900, 0, 0]", "outside the volume"},
      {volume + egg + "[[towns]]\nup = [0, 0, 0]", "'up' has no direction"},
      {volume + "density = [{type = \"constant\", value = -1}]", "no surface was found"}};
  for (const auto& [recipe, words] : cases) EXPECT_THAT(all_text(faults_of(recipe)), HasSubstr(words));
}

}  // namespace
}  // namespace knoll::test
