#include "world/query/plinth.hpp"

#include "support/worlds.hpp"

namespace knoll::test {
namespace {

const std::string flat_map =
    "format = 1\nkind = 'region'\nsize = [100, 70]\nheight = [{type = 'constant', value = 3}]\n";

TEST(Plinth, GoesAllRoundAMapWithoutASeaAndFacesOut) {
  const World world = world_of(flat_map);
  double area = 0;
  for (const ChunkKey& key : {ChunkKey{0, 0, 0}, ChunkKey{1, 0, 0}, ChunkKey{0, 0, 1}, ChunkKey{1, 0, 1}}) {
    Chunk chunk = chunk_of(world, key);
    add_plinth(world, chunk);
    const Mesh& sides = chunk.roads.mesh;
    for (std::size_t i = 0; i < sides.indices.size(); i += 3) {
      const auto corner = [&](std::size_t which) {
        return chunk.origin + DVec3(sides.positions[sides.indices[i + which]]);
      };
      const DVec3 normal(sides.normals[sides.indices[i]]);
      area += dot(cross(corner(1) - corner(0), corner(2) - corner(0)), normal) / 2;
      ASSERT_GT(dot(corner(0) - DVec3(50, 0, 35), normal), 34.9);
      ASSERT_LE(length(corner(0) - chunk.bounds.centre), chunk.bounds.radius + 1e-3);
    }
  }
  EXPECT_NEAR(area, 2 * (100 + 70) * 5, 0.1) << "it is a twentieth of the longer side deep";
}

TEST(Plinth, ItsTopFollowsTheGroundAsThatMorphsAndItsFootStays) {
  const World world =
      world_of("format = 2\nkind = 'region'\nsize = [200, 200]\nheight = [{type = 'noise', scale = 9}]");
  Scratch scratch;
  Chunk chunk = chunk_of(world, {});
  world.add_morphs(chunk, scratch);
  add_plinth(world, chunk);
  const std::vector<Vec3>& wall = chunk.roads.mesh.positions;
  const float foot = std::ranges::min(wall, {}, [](const Vec3& at) { return at.y; }).y;
  int moved = 0;
  for (std::size_t i = 0; i < wall.size(); ++i) {
    const auto top =
        static_cast<std::size_t>(std::ranges::find(chunk.ground.positions, wall[i]) - chunk.ground.positions.begin());
    const Vec3& morph = chunk.road_morphs.morphs.at(i);
    EXPECT_TRUE(wall[i].y != foot || morph == Vec3(0));
    if (top == chunk.ground.positions.size()) continue;
    EXPECT_EQ(morph, chunk.morphs[top]);
    moved += morph != Vec3(0) ? 1 : 0;
  }
  EXPECT_GT(moved, 30);
}

TEST(Plinth, AMapWithASeaHasNone) {
  const World world = world_of(flat_map + "sea_level = 0");
  Chunk chunk = chunk_of(world, {});
  add_plinth(world, chunk);
  EXPECT_TRUE(chunk.roads.mesh.indices.empty());
}

}  // namespace
}  // namespace knoll::test
