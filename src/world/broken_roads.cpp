#include "world/broken_roads.hpp"

#include "base/assert.hpp"
#include "base/float_mode.hpp"
#include "world/heights/height_ground.hpp"

namespace knoll {

void drop_broken_triangles(const Ground& ground, const DVec3& origin, Mesh& road, Scratch& scratch) {
  KNOLL_ASSERT(road.indices.size() % 3 == 0);
  const ExactFloatMode mode;
  const HeightGround* const heights = ground.heights();
  const std::vector<bool> broken =
      heights != nullptr ? heights->broken_triangles(road, origin, scratch) : std::vector<bool>();
  std::size_t kept = 0;
  for (std::size_t first = 0; first < road.indices.size(); first += 3) {
    DVec3 middle = origin;
    for (std::size_t corner = 0; corner < 3; ++corner)
      middle += DVec3(road.positions[road.indices[first + corner]]) / 3.0;
    if (heights != nullptr ? broken[first / 3] : ground.is_dug_at(middle, scratch)) continue;
    for (std::size_t corner = 0; corner < 3; ++corner) road.indices[kept++] = road.indices[first + corner];
  }
  road.indices.resize(kept);
}

}  // namespace knoll
