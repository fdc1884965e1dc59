#include "scene/chunk.hpp"

namespace knoll {

std::vector<std::uint32_t> Chunk::triangles(CoarseSides coarse) const {
  std::vector<std::uint32_t> indices = ground.indices;
  for (std::size_t side = 0; side < seams.size(); ++side) {
    const std::vector<std::uint32_t>& seam = (coarse >> side & 1U) != 0 ? seams[side].coarse : seams[side].level;
    indices.insert(indices.end(), seam.begin(), seam.end());
  }
  return indices;
}

}  // namespace knoll
