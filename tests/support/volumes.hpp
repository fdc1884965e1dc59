#pragma once

#include <string>
#include <vector>

#include "support/worlds.hpp"
#include "voxel/brush.hpp"

namespace knoll::test {

inline const std::string volume = "format = 1\nkind = \"volume\"\n";

/// Three corners for each triangle of the chunks, in the world.
void add_corners(const Chunk& chunk, CoarseSides coarse, std::vector<DVec3>& corners);
/// Every chunk of one level.
std::vector<Chunk> all_cubes(const World& world, int level = 0);
std::vector<DVec3> corners_of(const std::vector<Chunk>& chunks);

/// What a closed surface holds. It is negative if the surface is wound inside out.
double enclosed(const std::vector<DVec3>& corners);

/// Empty if, once equal corners are welded, every edge has two faces that run along it in opposite ways, every vertex
/// has one fan, and every face has an area.
std::string manifold_faults(const std::vector<DVec3>& corners);

inline Brush ball(const DVec3& centre, double radius, Brush::Action action = Brush::Action::dig,
                  std::uint32_t material = 0) {
  return {.action = action, .position = centre, .radius = radius, .material = material};
}

}  // namespace knoll::test
