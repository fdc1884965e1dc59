#include "render/gpu_overlay.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace knoll {

GpuOverlay::GpuOverlay(const Mesh& mesh, std::span<const Vec3> extras) : index_count_(mesh.indices.size()) {
  KNOLL_ASSERT(extras.size() == mesh.positions.size());
  glBindVertexArray(layout_.name());
  indices_ = gl::buffer<std::uint32_t>(GL_ELEMENT_ARRAY_BUFFER, mesh.indices);
  const std::array<std::span<const Vec3>, 3> sources{mesh.positions, mesh.normals, extras};
  for (GLuint location = 0; location < sources.size(); ++location) {
    attributes_[location] = gl::buffer<Vec3>(GL_ARRAY_BUFFER, sources[location]);
    gl::attribute(location, 3, GL_FLOAT, sizeof(Vec3), 0);
  }
  glBindVertexArray(0);
}

GpuOverlay GpuOverlay::water_of(const Chunk& chunk) {
  // Each vertex of the water lies over one of the ground's, and they come in the same order.
  std::vector<Vec3> depths(chunk.water.positions.size());
  auto bed = chunk.ground.positions.begin();
  for (std::size_t i = 0; i < depths.size(); ++i) {
    const Vec3& surface = chunk.water.positions[i];
    bed = std::find_if(bed, chunk.ground.positions.end() - 1,
                       [&](const Vec3& at) { return at.x == surface.x && at.z == surface.z; });
    depths[i] = Vec3(surface.y - bed->y);
  }
  return {chunk.water, depths};
}

GpuOverlay GpuOverlay::roads_of(const Chunk& chunk) {
  std::vector<Vec3> colors = chunk.roads.colors;
  colors.resize(chunk.roads.mesh.positions.size(), Vec3(1));
  for (Vec3& color : colors) color *= chunk.roads.color;
  return {chunk.roads.mesh, colors};
}

void GpuOverlay::draw(const DVec3& origin, FrameStats& stats) const {
  gl::set("u_origin", Vec3(origin));
  glBindVertexArray(layout_.name());
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(index_count_), GL_UNSIGNED_INT, nullptr);
  stats.triangles += index_count_ / 3;
  ++stats.draw_calls;
}

void GpuOverlay::draw_as_object(const DVec3& origin, FrameStats& stats) const {
  for (const char* name : {"u_skin_use", "u_map_use", "u_emissive"}) gl::set(name, Vec3(0));
  // Constant instance attributes: no offset, a scale of 1, no rotation and no tint.
  glVertexAttrib4f(4, 0, 0, 0, 1);
  glVertexAttrib4f(5, 0, 0, 0, 1);
  glVertexAttrib3f(6, 1, 1, 1);
  draw(origin, stats);
}

}  // namespace knoll
