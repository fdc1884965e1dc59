#include "scene/chunk.hpp"

namespace knoll {

std::vector<std::uint32_t> Chunk::triangles(CoarseSides coarse) const { return stitched(ground, seams, coarse); }

std::vector<DVec3> Chunk::points() const {
  std::vector<DVec3> all(ground.positions.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = origin + DVec3(ground.positions[i]);
  return all;
}

std::size_t Chunk::bytes() const {
  const auto size_of = [](const auto&... lists) { return (... + (lists.capacity() * sizeof lists[0])); };
  std::size_t total =
      sizeof(Chunk) + size_of(paint.weights, paint.tones, heights.values, objects, roads.colors, roads.uvs);
  total += size_of(sea_depths, water_depths, water_flows);
  for (const Mesh* mesh : {&ground, &sea, &water, &roads.mesh})
    total += size_of(mesh->positions, mesh->normals, mesh->indices);
  for (std::size_t side = 0; side < seams.size(); ++side)
    total += size_of(seams[side].level, seams[side].coarse, sea_seams[side].level, sea_seams[side].coarse);
  for (const NamedGrid& grid : grids) total += size_of(grid.cells.values);
  return total;
}

std::vector<std::uint32_t> stitched(const Mesh& mesh, const Seams& seams, CoarseSides coarse) {
  std::vector<std::uint32_t> indices = mesh.indices;
  for (std::size_t side = 0; side < seams.size(); ++side) {
    const std::vector<std::uint32_t>& seam = (coarse >> side & 1U) != 0 ? seams[side].coarse : seams[side].level;
    indices.insert(indices.end(), seam.begin(), seam.end());
  }
  return indices;
}

}  // namespace knoll
