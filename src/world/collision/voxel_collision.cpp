#include "world/collision/voxel_collision.hpp"

#include <algorithm>
#include <unordered_map>

#include "voxel/edited.hpp"
#include "world/collision/slivers.hpp"

namespace knoll {
namespace {

/// Where the surface crosses the edge from a sample to the next along an axis, as a share of the edge. Like the drawn
/// vertex, it keeps a little away from both ends.
float crossing_share(float from, float to) { return std::clamp(from / (from - to), 1.0F / 64, 63.0F / 64); }

/// The mean of the crossings that are nearer to a sample than to its neighbours, in cells from the first sample.
DVec3 merged_vertex(const CubeSamples& samples, std::ptrdiff_t sample) {
  const float* const at = samples.first + sample;
  DVec3 sum(0);
  double count = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const std::ptrdiff_t stride = samples.strides[static_cast<std::size_t>(axis)];
    for (const int start : {-1, 0}) {
      const float from = at[start * stride];
      const float to = at[(start + 1) * stride];
      if ((from > 0) == (to > 0)) continue;
      const double share = crossing_share(from, to);
      if ((share < 0.5) != (start == 0)) continue;
      sum[axis] += start + share;
      ++count;
    }
  }
  // A float holds a multiple of 1/4096 exactly, relative to the corner of any chunk that has the vertex.
  const DVec3 steps = sum * (4096 / count) + 0.5;
  const std::ptrdiff_t layer = sample % samples.strides[2] / samples.strides[1];
  const std::ptrdiff_t row = sample / samples.strides[2];
  return DVec3(sample % samples.strides[1], layer, row) +
         DVec3(std::floor(steps.x), std::floor(steps.y), std::floor(steps.z)) / 4096.0;
}

}  // namespace

Mesh voxel_collision_mesh(const VoxelGround& ground, const ChunkKey& key, Scratch& scratch) {
  const VoxelGrid grid = grid_of(key);
  const Buffer<> densities = scratch.take(grid.size());
  std::ranges::copy(*ground.natural().chunk(key, scratch), densities.begin());
  overlay(ground.edits().bricks, grid, densities, scratch);
  const CubeSamples samples{&densities[grid.index_of(grid.box.grown(-1).low)], grid.strides()};
  const Isosurface surface = isosurface(samples, 1, scratch);

  std::vector<DVec3> points;
  std::unordered_map<std::ptrdiff_t, std::uint32_t> numbers;
  const auto number_of = [&](std::uint32_t vertex) {
    const Crossing& crossing = surface.crossings[vertex];
    const bool is_near_start = crossing_share(samples.first[crossing.from], samples.first[crossing.to]) < 0.5F;
    const auto [entry, is_new] =
        numbers.try_emplace(is_near_start ? crossing.from : crossing.to, static_cast<std::uint32_t>(points.size()));
    if (is_new) points.push_back(merged_vertex(samples, entry->first));
    return entry->second;
  };
  std::vector<TaggedTriangle> triangles;
  const std::vector<std::uint32_t>& indices = surface.mesh.indices;
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    const TaggedTriangle triangle{{number_of(indices[i]), number_of(indices[i + 1]), number_of(indices[i + 2])}};
    if (!triangle.is_collapsed()) triangles.push_back(triangle);
  }
  flip_slivers(points, triangles, {.max_error = 0.2, .keeps_border = true});

  Mesh mesh;
  if (triangles.empty()) return mesh;
  mesh.positions.reserve(points.size());
  for (const DVec3& point : points) mesh.positions.emplace_back(point * ground.domain().spacing(0));
  mesh.indices.reserve(3 * triangles.size());
  for (const TaggedTriangle& triangle : triangles)
    mesh.indices.insert(mesh.indices.end(), triangle.corners.begin(), triangle.corners.end());
  return mesh;
}

}  // namespace knoll
