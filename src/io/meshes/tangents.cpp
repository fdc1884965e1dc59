#include "io/meshes/tangents.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "base/assert.hpp"

namespace knoll {

std::vector<std::array<float, 4>> tangents_of(const Mesh& mesh, std::span<const Vec2> uvs) {
  KNOLL_ASSERT(uvs.size() == mesh.positions.size() && uvs.size() == mesh.normals.size());
  std::vector rights(uvs.size(), DVec3(0));
  std::vector ups(uvs.size(), DVec3(0));
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corners = std::span(mesh.indices).subspan(i, 3);
    const DVec3 first = mesh.positions[corners[1]] - mesh.positions[corners[0]];
    const DVec3 second = mesh.positions[corners[2]] - mesh.positions[corners[0]];
    const DVec2 a = uvs[corners[1]] - uvs[corners[0]];
    const DVec2 b = uvs[corners[2]] - uvs[corners[0]];
    const double sign = a.x * b.y < b.x * a.y ? -1 : 1;
    for (const std::uint32_t corner : corners) {
      rights[corner] += (first * b.y - second * a.y) * sign;
      ups[corner] += (first * b.x - second * a.x) * sign;
    }
  }
  std::vector<std::array<float, 4>> tangents(uvs.size());
  for (std::size_t i = 0; i < tangents.size(); ++i) {
    const DVec3 normal = mesh.normals[i];
    const DVec3 any = unit(cross(normal, std::fabs(normal.y) < 0.9 ? DVec3(0, 1, 0) : DVec3(1, 0, 0)), DVec3(1, 0, 0));
    const Vec3 right = unit(rights[i] - normal * dot(normal, rights[i]), any);
    tangents[i] = {right.x, right.y, right.z, dot(cross(normal, DVec3(right)), ups[i]) < 0 ? -1.0F : 1.0F};
  }
  return tangents;
}

}  // namespace knoll
