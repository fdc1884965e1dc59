#include "support/volumes.hpp"

#include <algorithm>
#include <map>

namespace knoll::test {

void add_corners(const Chunk& chunk, CoarseSides coarse, std::vector<DVec3>& corners) {
  std::ranges::transform(chunk.triangles(coarse), std::back_inserter(corners),
                         [&](std::uint32_t index) { return chunk.origin + DVec3(chunk.ground.positions[index]); });
}

std::vector<Chunk> all_cubes(const World& world, int level) {
  std::vector<Chunk> chunks;
  Scratch scratch;
  for (std::int64_t z = 0; world.domain().has({0, 0, z, level}); ++z) {
    for (std::int64_t y = 0; world.domain().has({0, y, z, level}); ++y) {
      for (std::int64_t x = 0; world.domain().has({x, y, z, level}); ++x)
        chunks.push_back(world.generate({x, y, z, level}, scratch));
    }
  }
  return chunks;
}

std::vector<DVec3> corners_of(const std::vector<Chunk>& chunks) {
  std::vector<DVec3> corners;
  for (const Chunk& chunk : chunks) add_corners(chunk, 0, corners);
  return corners;
}

double enclosed(const std::vector<DVec3>& corners) {
  double sum = 0;
  for (std::size_t i = 0; i < corners.size(); i += 3) sum += dot(corners[i], cross(corners[i + 1], corners[i + 2]));
  return sum / 6;
}

std::string manifold_faults(const std::vector<DVec3>& corners) {
  using Place = std::array<double, 3>;
  // Around each vertex, each face leads from one neighbour to the next.
  std::map<Place, std::map<Place, Place>> fans;
  const auto place = [&](std::size_t first, std::size_t which) {
    const DVec3& corner = corners[first + which % 3];
    return Place{corner.x, corner.y, corner.z};
  };
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    if (length(cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i])) < 1e-9) return "a face has no area";
    for (std::size_t which = 0; which < 3; ++which) {
      if (!fans[place(i, which)].emplace(place(i, which + 1), place(i, which + 2)).second)
        return "an edge is run along twice in one direction";
    }
  }
  for (const auto& [vertex, fan] : fans) {
    auto face = fan.begin();
    for (std::size_t step = 1; step <= fan.size(); ++step) {
      face = fan.find(face->second);
      if (face == fan.end()) return "an edge has one face";
      if ((face == fan.begin()) != (step == fan.size())) return "a vertex has more than one fan";
    }
  }
  return "";
}

}  // namespace knoll::test
