#include "bake/scene/ground_lod.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <span>
#include <vector>

#include "bake/scene/pieces.hpp"
#include "base/assert.hpp"

namespace knoll {
namespace {

/// Simplifies the triangles that have no pinned corner, and keeps the others.
std::vector<std::uint32_t> simplified_around(const Mesh& mesh, const std::vector<bool>& is_pinned, double error) {
  std::vector<std::uint32_t> kept;
  std::vector<std::uint32_t> free;
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    const auto corners = std::span(mesh.indices).subspan(first, 3);
    auto& list = std::ranges::any_of(corners, [&](std::uint32_t corner) { return is_pinned[corner]; }) ? kept : free;
    list.insert(list.end(), corners.begin(), corners.end());
  }
  const float* const positions = &mesh.positions[0].x;
  const float size = meshopt_simplifyScale(positions, mesh.positions.size(), sizeof(Vec3));
  std::vector<std::uint32_t> fewer(free.size());
  fewer.resize(meshopt_simplify(fewer.data(), free.data(), free.size(), positions, mesh.positions.size(), sizeof(Vec3),
                                free.size() / 12 * 3, static_cast<float>(error) / size, meshopt_SimplifyLockBorder,
                                nullptr));
  if (fewer.empty()) return mesh.indices;
  fewer.insert(fewer.end(), kept.begin(), kept.end());
  return fewer;
}

/// Pins the corners of the triangles that face down, and returns whether there are any.
bool pin_folds(const Mesh& mesh, std::span<const std::uint32_t> indices, const BakeContext& context,
               std::vector<bool>& is_pinned) {
  bool has_fold = false;
  for (std::size_t first = 0; first < indices.size(); first += 3) {
    const auto corner = [&](std::size_t k) { return DVec3(mesh.positions[indices[first + k]]); };
    const DVec3 up = context.world.domain().compass(context.atlas.origin + corner(0)).up;
    if (dot(unit(cross(corner(1) - corner(0), corner(2) - corner(0))), up) > -1e-3) continue;
    has_fold = true;
    for (const std::uint32_t index : indices.subspan(first, 3)) is_pinned[index] = true;
  }
  return has_fold;
}

}  // namespace

SceneGraph::Geometry coarser(SceneGraph::Geometry piece, double error, const BakeContext& context) {
  KNOLL_ASSERT(!piece.mesh.positions.empty());
  // meshoptimizer knows no up, so on a steep slope it may tip a triangle over. It then tries again without that place.
  constexpr int most_tries = 32;
  std::vector<bool> is_pinned(piece.mesh.positions.size());
  for (int tries = 0; tries < most_tries; ++tries) {
    std::vector<std::uint32_t> indices = simplified_around(piece.mesh, is_pinned, error);
    if (context.world.abilities().has_maps && pin_folds(piece.mesh, indices, context, is_pinned)) continue;
    piece.mesh.indices = std::move(indices);
    break;
  }
  drop_unused(piece);
  return piece;
}

}  // namespace knoll
