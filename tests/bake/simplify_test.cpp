#include "world/heights/simplify.hpp"

#include <gmock/gmock.h>
#include <tiny_gltf.h>

#include <nlohmann/json.hpp>
#include <set>

#include "bake/bake.hpp"
#include "io/gltf/accessor.hpp"
#include "read_glb.hpp"
#include "support/meshes.hpp"
#include "support/plumb.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;

const std::string hills = "height = [{type = 'noise', scale = 90, amplitude = 12, octaves = 6}]\n";
const std::string rocks = "scatter = [{model = 'rock', min_distance = 7}]\n";
const std::string hilly_globe = planet + "radius = 150\nspacing = 4\n" + hills;

/// What a bake wrote, in the world's coordinates.
struct Scene {
  std::vector<DVec3> corners;
  std::vector<DVec3> vertices;
  std::vector<DVec3> objects;
};

Scene scene_of(const World& world, BakeOptions options) {
  const Folder folder;
  options.folder = folder / "out";
  options.only = {"mesh", "objects"};
  const std::vector<double> from = nlohmann::json::parse(must(bake(world, options)).manifest)["origin"];
  const DVec3 origin(from[0], from[1], from[2]);
  const tinygltf::Model model = read_glb(folder / "out/world.glb");
  Scene scene;
  for (const tinygltf::Node& node : model.nodes) {
    if (node.name.starts_with("object"))
      scene.objects.push_back(origin + DVec3(node.translation[0], node.translation[1], node.translation[2]));
    if (!node.name.starts_with("ground")) continue;
    const tinygltf::Primitive& primitive = model.meshes[node.mesh].primitives[0];
    const std::size_t first = scene.vertices.size();
    for (const auto& position : gltf::read_accessor(model, primitive.attributes.at("POSITION")))
      scene.vertices.push_back(origin + DVec3(position));
    for (const auto& index : gltf::read_accessor(model, primitive.indices))
      scene.corners.push_back(scene.vertices[first + static_cast<std::size_t>(index.x)]);
  }
  return scene;
}

/// Bakes in full and simplified, checks the second against the first, and returns it.
Scene checked_scene(const World& world, BakeOptions options, double max_error) {
  const Scene full = scene_of(world, options);
  options.max_error = max_error;
  Scene scene = scene_of(world, options);
  const Plumb plumb(scene.corners, world.domain().curvature() > 0);
  EXPECT_THAT(plumb.widest_gap(full.vertices), testing::AllOf(testing::Le(max_error), testing::Gt(0.8 * max_error)));
  EXPECT_EQ(plumb.overturned(), 0U);
  EXPECT_LT(scene.corners.size(), full.corners.size() * 2 / 3);
  EXPECT_LT(scene.vertices.size(), full.vertices.size() * 2 / 3);
  EXPECT_EQ(scene.objects, full.objects);
  return scene;
}

using Edges = std::set<std::array<double, 6>>;

/// The edges that only one triangle has.
Edges outline_of(const std::vector<DVec3>& corners) {
  Edges edges;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const DVec3& a = corners[i];
    const DVec3& b = corners[i % 3 == 2 ? i - 2 : i + 1];
    if (edges.erase({b.x, b.y, b.z, a.x, a.y, a.z}) == 0) edges.insert({a.x, a.y, a.z, b.x, b.y, b.z});
  }
  return edges;
}

TEST(SimplifiedBake, TheBoundIsInFinishedMetresAndObjectsStandOnTheGround) {
  const World world = world_of(endless + "spacing = 0.7\nworld_scale = 0.1\n" + hills + rocks);
  // It starts in the middle of a chunk, and is more than one piece each way.
  const Scene scene = checked_scene(world, {.folder = {}, .area = Area{{-0.7, 10.5}, {2.1, 12.6}}}, 0.02);
  EXPECT_GT(scene.objects.size(), 100U);
  EXPECT_LT(Plumb(scene.corners, false).widest_gap(scene.objects), 2e-6);
}

TEST(SimplifiedBake, PiecesMeetAndSoDoAreasThatWereBakedApart) {
  const World world = world_of(endless + hills + rocks);
  std::vector<DVec3> corners;
  std::vector<DVec3> objects;
  for (const Area& area : {Area{{-150, 3}, {0, 200}}, Area{{3, 40}, {0, 200}}, Area{{40, 50}, {0, 200}}}) {
    const Scene scene = scene_of(world, {.folder = {}, .area = area, .max_error = 1});
    corners.insert(corners.end(), scene.corners.begin(), scene.corners.end());
    objects.insert(objects.end(), scene.objects.begin(), scene.objects.end());
  }
  double perimeter = 0;
  for (const auto& edge : outline_of(corners)) perimeter += std::hypot(edge[3] - edge[0], edge[5] - edge[2]);
  EXPECT_EQ(perimeter, 800);
  EXPECT_LT(Plumb(corners, false).widest_gap(objects), 1e-5);
}

TEST(SimplifiedBake, AWholePlanetIsClosedWithItsObjectsOnTheGround) {
  const World world = world_of(hilly_globe + "scatter = [{model = 'rock', min_distance = 14}]");
  const Scene scene = checked_scene(world, {}, 1.5);
  EXPECT_EQ(unmatched_edges(scene.corners, 1e-4), 0U);
  EXPECT_GT(scene.objects.size(), 500U);
  EXPECT_LT(Plumb(scene.corners, true).widest_gap(scene.objects), 1e-4);
}

TEST(SimplifiedBake, APlanetIsClosedThoughItsFacesCountTheirPiecesFromOppositeEnds) {
  const World world = world_of(hilly_globe);
  for (const std::size_t resolution : {2, 140}) {
    const Scene other = scene_of(world, {.folder = {}, .resolution = resolution, .max_error = 30});
    EXPECT_EQ(unmatched_edges(other.corners, 1e-4), 0U) << resolution;
  }
}

TEST(SimplifiedBake, APartOfAPlanetKeepsTheBoundEvenRoundAPole) {
  for (const Area& area : {Area{{10, 70}, {20, 65}}, Area{{-180, 180}, {40, 90}}, Area{{-180, 180}, {-90, 90}}})
    checked_scene(world_of(hilly_globe), {.folder = {}, .area = area, .resolution = 140}, 2);
}

TEST(SimplifiedBake, ObjectsOnAPartOfAPlanetAreAsHighAboveTheGroundAsInTheFullBake) {
  const World world = world_of(hilly_globe + "scatter = [{model = 'rock', min_distance = 25}]");
  for (const Area& area : {Area{{170, 230}, {-60, -10}}, Area{{-180, 180}, {30, 90}}}) {
    const Plumb full(scene_of(world, {.folder = {}, .area = area, .resolution = 100}).corners, true);
    const Scene scene = scene_of(world, {.folder = {}, .area = area, .resolution = 100, .max_error = 4});
    const Plumb fewer(scene.corners, true);
    EXPECT_GT(scene.objects.size(), 10U);
    for (const DVec3& object : scene.objects) EXPECT_NEAR(fewer.gap(object), full.gap(object), 1e-9);
  }
}

TEST(SimplifiedBake, LevelGroundAndSeaTakeTwoTrianglesAPieceAndLittleMemory) {
  const World world = world_of(endless + "sea_level = 500\nheight = [{type = 'constant'}]");
  const Folder folder;
  BakeOptions options{.folder = folder / "out", .only = {"mesh"}, .area = Area{{0, 512}, {0, 512}}, .max_memory = 64e6};
  EXPECT_THAT(all_text(bake(world, options).error()), HasSubstr("memory"));
  options.max_error = 0;
  EXPECT_THAT(all_text(bake(world_of(endless + hills), options).error()), HasSubstr("memory"));
  must(bake(world, options));
  const tinygltf::Model model = read_glb(folder / "out/world.glb");
  ASSERT_EQ(model.meshes.size(), 2 * 16U);
  for (const tinygltf::Mesh& mesh : model.meshes) EXPECT_EQ(model.accessors[mesh.primitives[0].indices].count, 6U);
  const tinygltf::Accessor& last_sea = model.accessors[model.meshes.back().primitives[0].attributes.at("POSITION")];
  EXPECT_THAT(last_sea.minValues, testing::ElementsAre(384, 500, 384));
  EXPECT_THAT(last_sea.maxValues, testing::ElementsAre(512, 500, 512));
}

TEST(SimplifiedBake, TheCommandRecordsTheErrorAndRefusesANumberThatIsNoLength) {
  const Folder folder;
  EXPECT_EQ(folder.knoll("bake desert -o out --area 0,0,150,40 --max-error 0.25").code, 0);
  EXPECT_EQ(nlohmann::json::parse(contents(folder / "out/world.json"))["max_error"], 0.25);
  EXPECT_EQ(folder.node("check-gltf.js", "out/world.glb").err, "");
  for (const std::string bad : {"-0.1", "nan", "inf", "1e999", "1m"}) {
    const Outcome outcome = folder.knoll("bake desert -o out --max-error " + bad);
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("not a number of metres"));
  }
  const World world = world_of(endless + hills);
  for (const double bad : {-1.0, std::nan(""), HUGE_VAL})
    EXPECT_THAT(all_text(bake(world, {.folder = folder / "out", .max_error = bad}).error()), HasSubstr("0 or more"));
}

std::vector<DVec3> corner_points(const Chunk& chunk, const std::vector<std::uint32_t>& indices) {
  std::vector<DVec3> corners;
  corners.reserve(indices.size());
  for (const std::uint32_t i : indices) corners.push_back(chunk.origin + DVec3(chunk.ground.positions[i]));
  return corners;
}

void expect_chunk_holds(const World& world, const Chunk& chunk, double max_error, CoarseSides coarse) {
  Scratch scratch;
  std::vector<std::uint32_t> used = chunk.triangles(coarse);
  const std::vector<DVec3> full = corner_points(chunk, used);
  const std::vector<DVec3> fewer =
      corner_points(chunk, world.generate(chunk.key, scratch, max_error).triangles(coarse));
  EXPECT_LT(fewer.size(), full.size() / 2);
  EXPECT_EQ(outline_of(fewer), outline_of(full));

  const Plumb before(full, world.domain().curvature() > 0);
  const Plumb after(fewer, world.domain().curvature() > 0);
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  EXPECT_LE(after.widest_gap(corner_points(chunk, used)), max_error);
  EXPECT_EQ(after.overturned(), 0U);
  // Objects stand on the finest triangles, so a coarser chunk has none of theirs to keep.
  if (chunk.key.level > 0) return;
  for (const Object& object : chunk.objects) ASSERT_NEAR(after.gap(object.position), before.gap(object.position), 1e-9);
}

TEST(SimplifiedChunk, KeepsTheBoundItsBorderAndTheGroundUnderItsObjectsForAnyNeighbours) {
  const World flat = world_of(endless + hills + rocks);
  const World round = world_of(planet + "radius = 150\n" + hills + rocks);
  for (const CoarseSides coarse : {0U, 1U, 6U, 8U, 15U}) {
    const Chunk chunk = chunk_of(flat, {-3, 0, 1'000'000 + coarse, 0});
    EXPECT_GT(chunk.objects.size(), 20U);
    expect_chunk_holds(flat, chunk, 0.4, coarse);
    expect_chunk_holds(flat, chunk_of(flat, {1, 0, 0, 1}), 3, coarse);
    expect_chunk_holds(round, chunk_of(round, {0, coarse % 6, 3, 0}), 0.4, coarse);
    expect_chunk_holds(round, chunk_of(round, {0, coarse % 6, 0, 2}), 3, coarse);
  }
}

}  // namespace
}  // namespace knoll::test
