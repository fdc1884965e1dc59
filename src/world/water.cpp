#include "world/water.hpp"

#include <algorithm>

#include "mesh/grid_mesh.hpp"

namespace knoll {

Mesh water_over(const Patch& patch, double level, const DVec3& origin) {
  constexpr std::size_t stride = 4;
  const Grid<float>& heights = patch.heights;
  if (std::ranges::min(heights.values) >= level) return {};
  const Grid<float> flat((heights.width + stride - 2) / stride + 1, (heights.rows + stride - 2) / stride + 1);
  Mesh mesh{.positions = {}, .normals = {}, .indices = grid_triangles(flat)};
  for (std::size_t row = 0; row < flat.rows; ++row) {
    for (std::size_t column = 0; column < flat.width; ++column) {
      const std::size_t i =
          std::min(row * stride, heights.rows - 1) * heights.width + std::min(column * stride, heights.width - 1);
      mesh.positions.emplace_back(patch.surface.positions[i] - origin +
                                  DVec3(patch.surface.ups[i]) * (level - heights.values[i]));
      mesh.normals.push_back(patch.surface.ups[i]);
    }
  }
  return mesh;
}

}  // namespace knoll
