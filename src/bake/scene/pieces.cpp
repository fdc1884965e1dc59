#include "bake/scene/pieces.hpp"

#include <algorithm>
#include <numeric>

#include "bake/scene/objects.hpp"
#include "base/assert.hpp"
#include "base/hash.hpp"

namespace knoll {

double mesh_samples(const Atlas& atlas) {
  double samples = 0;
  for (const Sheet& sheet : atlas.meshes) samples += static_cast<double>(sheet.width * sheet.rows);
  return samples;
}

Result<std::vector<Object>> objects_around(const World& world, const Atlas& atlas, const Jobs& jobs) {
  KNOLL_ASSERT(!atlas.meshes.empty());
  if (!atlas.meshes.front().face.empty()) return std::vector<Object>();
  Atlas outside = atlas;
  if (atlas.contains) {
    outside.contains = [&](const DVec3& point) { return !atlas.contains(point); };
  } else {
    const auto& [face, u, v] = static_cast<const ChartRect&>(atlas.cover.front());
    const double across = u.width() / static_cast<double>(atlas.map.width - 1);
    const double down = v.width() / static_cast<double>(atlas.map.rows - 1);
    const Range wide{u.low - across, u.high + across};
    outside.cover = boxes_of({{face, wide, {v.low - down, v.low}},
                              {face, wide, {v.high, v.high + down}},
                              {face, {wide.low, u.low}, v},
                              {face, {u.high, wide.high}, v}});
  }
  return gather_objects(world, outside, jobs);
}

Result<double> estimate_kept_share(const World& world, const Atlas& atlas, double max_error, double objects,
                                   const Jobs& jobs) {
  constexpr std::size_t most_tries = 64;
  const std::vector<PieceMaker> pieces = world.ground().pieces(atlas, {max_error});
  const std::size_t tries = std::min(most_tries, pieces.size());
  std::vector<double> kept(tries);
  std::vector<double> all(tries);
  const Status status = jobs.for_each("Estimating", tries, [&](std::size_t i, Scratch& scratch) {
    // Stratified sampling: one random piece from each of `tries` equal runs of pieces.
    const std::size_t first = i * pieces.size() / tries;
    const GroundPiece piece =
        pieces[first + Random{}.with(i).bits % ((i + 1) * pieces.size() / tries - first)](scratch);
    kept[i] = static_cast<double>(piece.indices.size());
    all[i] = static_cast<double>(6 * (piece.window.width - 1) * (piece.window.rows - 1));
  });
  return status.map([&] {
    constexpr double allowance = 1.25;
    constexpr double vertices_per_object = 4;
    return std::min(
        allowance * std::accumulate(kept.begin(), kept.end(), 0.0) / std::accumulate(all.begin(), all.end(), 0.0) +
            vertices_per_object * objects / mesh_samples(atlas),
        1.0);
  });
}

void drop_unused(SceneGraph::Geometry& geometry) {
  Mesh& mesh = geometry.mesh;
  KNOLL_ASSERT(geometry.uvs.empty() || geometry.uvs.size() == mesh.positions.size());
  KNOLL_ASSERT(geometry.colors.empty() || geometry.colors.size() == mesh.positions.size());
  constexpr std::uint32_t unused = ~0U;
  std::vector<std::uint32_t> numbers(mesh.positions.size(), unused);
  std::vector<std::uint32_t> kept;
  for (std::uint32_t& index : mesh.indices) {
    if (numbers[index] == unused) {
      numbers[index] = static_cast<std::uint32_t>(kept.size());
      kept.push_back(index);
    }
    index = numbers[index];
  }
  const auto thin = [&]<class T>(std::vector<T>& values) {
    std::vector<T> fewer(values.empty() ? 0 : kept.size());
    for (std::size_t i = 0; i < fewer.size(); ++i) fewer[i] = values[kept[i]];
    values = std::move(fewer);
  };
  thin(mesh.positions);
  thin(mesh.normals);
  thin(geometry.uvs);
  thin(geometry.colors);
}

void simplify_water(Mesh& water, double max_error) {
  KNOLL_ASSERT(water.indices.size() % 3 == 0);
  if (water.indices.empty()) return;
  Vec3 low = water.positions.front();
  Vec3 high = low;
  for (const Vec3& position : water.positions) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], position[axis]);
      high[axis] = std::max(high[axis], position[axis]);
    }
  }
  double area = 0;
  for (std::size_t i = 0; i < water.indices.size(); i += 3) {
    const auto corner = [&](std::size_t k) { return DVec3(water.positions[water.indices[i + k]]); };
    area += cross(corner(1) - corner(0), corner(2) - corner(0)).y / 2;
  }
  const DVec3 size = DVec3(high) - DVec3(low);
  if (size.y > max_error / 100 || area < size.x * size.z * (1 - 1e-9)) return;
  water = {.positions = {low, {low.x, low.y, high.z}, {high.x, low.y, high.z}, {high.x, low.y, low.z}},
           .normals = std::vector(4, Vec3(0, 1, 0)),
           .indices = {0, 1, 2, 0, 2, 3}};
}

}  // namespace knoll
