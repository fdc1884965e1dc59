#include "world/water.hpp"

#include <algorithm>

#include "mesh/grid_mesh.hpp"

namespace knoll {

namespace {

constexpr std::size_t stride = 4;

}  // namespace

Mesh water_over(const Patch& patch, double level, const DVec3& origin) {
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

void add_sea(Chunk& chunk, const Patch& patch, double level) {
  chunk.sea = water_over(patch, level, chunk.origin);
  if (chunk.sea.positions.empty()) return;
  const Grid<float> flat(chunk_cells / stride + 1, chunk_cells / stride + 1);
  chunk.sea.indices = grid_triangles(flat, 1);
  chunk.sea_seams = grid_seams(flat);
}

}  // namespace knoll
