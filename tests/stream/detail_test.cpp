#include "stream/detail.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "support/meshes.hpp"
#include "support/pictures.hpp"
#include "support/worlds.hpp"
#include "world/heights/height_ground.hpp"

namespace knoll::test {
namespace {

/// Cliffs 1,000 m high that wind across every border.
const std::string cliffs =
    "height = [{type = 'noise', scale = 700, octaves = 3, amplitude = 1}, {type = 'remap', from = [-0.02, 0.02], to = "
    "[0, 1000]}]\n"
    "materials = [{name = 'snow', tint = '#00ff00'}]\n";

int magenta_in(const Image& image) {
  int count = 0;
  for (std::size_t i = 0; i < image.values.size(); i += 3)
    count += image.values[i] == 255 && image.values[i + 1] == 0 && image.values[i + 2] == 255 ? 1 : 0;
  return count;
}

TEST(Detail, AnyMixOfLevelsOnAPlanetIsAClosedSurface) {
  const World world = world_of(planet + "radius = 3000\nspacing = 10\n" + cliffs);
  std::set<CoarseSides> mixes;
  for (const DVec3 way : {DVec3(1, 1, 1), DVec3(0.1, -1, 0.93)}) {
    Scratch scratch;
    std::vector<DVec3> corners;
    std::set<int> levels;
    for (const ChosenChunk& chosen :
         choose_chunks(world, {world.heights().drop(std::array{way}, scratch)[0], 1e9, 0.2})) {
      const Chunk chunk = chunk_of(world, chosen.key);
      for (const std::uint32_t index : chunk.triangles(chosen.coarse_sides))
        corners.push_back(chunk.origin + DVec3(chunk.ground.positions[index]));
      mixes.insert(chosen.coarse_sides);
      levels.insert(chosen.key.level);
    }
    EXPECT_GE(levels.size(), 3U);
    EXPECT_EQ(unmatched_edges(corners, 0.01), 0U);
  }
  EXPECT_GE(mixes.size(), 8U);
}

TEST(Detail, NoBackgroundShowsThroughCliffsAcrossLevelBorders) {
  for (const std::string& start : {endless + "spacing = 0.7\n", planet + "radius = 6371000\n"}) {
    const World world = world_of(start + cliffs + "look = {antialiasing = false, shadows = false, quality = 'mobile'}");
    const DVec3 place = world.domain().curvature() > 0 ? DVec3(1, 1, 1) : DVec3(3e9, 0, -5);
    Scratch scratch;
    const DVec3 ground = world.heights().drop(std::array{place}, scratch)[0];
    const Compass compass = world.domain().compass(ground);
    const DVec3 eye = ground + compass.up * (1020 - world.domain().altitude(ground));
    for (const DVec3& ahead : {compass.north, compass.east, -compass.north - compass.east}) {
      const Shot shot{Camera::looking(eye, unit(ahead) - 0.6 * compass.up, compass.up, 50, 1.5), compass.up};
      EXPECT_EQ(magenta_in(picture_of(world, {shot, 900, 600, Color{1, 0, 1}})), 0) << start;
    }
  }
  const World world = world_of(endless + cliffs + "look.quality = 'mobile'");
  EXPECT_GT(magenta_in(picture_of(world, {choose_shot(world, View::overview, 1), 32, 32, Color{1, 0, 1}})), 0)
      << "the sky shows as magenta";
}

}  // namespace
}  // namespace knoll::test
