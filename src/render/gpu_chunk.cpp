#include "render/gpu_chunk.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include "base/hash.hpp"

namespace knoll {
namespace {

struct Vertex {
  Vec3 position;
  float altitude;
  std::array<std::int16_t, 3> normal;
  std::uint16_t tone;
};

std::vector<std::uint16_t> narrowed(const std::vector<std::uint32_t>& indices) {
  return {indices.begin(), indices.end()};
}

}  // namespace

GpuChunk::GpuChunk(const Chunk& chunk, CoarseSides coarse) : bounds(chunk.bounds), origin(chunk.origin) {
  std::vector<Vertex> vertices(chunk.ground.positions.size());
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const glm::vec<3, std::int16_t> normal(chunk.ground.normals[i] * 32767.0F);
    vertices[i] = {chunk.ground.positions[i],
                   chunk.heights.values[i],
                   {normal.x, normal.y, normal.z},
                   static_cast<std::uint16_t>(chunk.paint.tones[i] * 257)};
  }
  // The seams for equal neighbours are the longest, so any others fit in their place.
  const std::vector<std::uint16_t> indices = narrowed(chunk.triangles());
  index_count_ = indices.size();

  glBindVertexArray(layout_.name());
  indices_ = gl::buffer<std::uint16_t>(GL_ELEMENT_ARRAY_BUFFER, indices);
  vertices_ = gl::buffer<Vertex>(GL_ARRAY_BUFFER, vertices);
  gl::attribute(0, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, position));
  gl::attribute(1, 3, GL_SHORT, sizeof(Vertex), offsetof(Vertex, normal));
  gl::attribute(2, 1, GL_UNSIGNED_SHORT, sizeof(Vertex), offsetof(Vertex, tone));
  gl::attribute(7, 1, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, altitude));
  weights_ = gl::buffer<std::uint8_t>(GL_ARRAY_BUFFER, chunk.paint.weights);
  for (GLuint group = 0; group < chunk.paint.stride / 4; ++group) {
    gl::attribute(3 + group, 4, GL_UNSIGNED_BYTE, chunk.paint.stride, std::size_t{4} * group);
  }
  glBindVertexArray(0);
  if (!chunk.objects.empty()) upload_objects(chunk.objects);
  if (!chunk.water.indices.empty()) water = GpuOverlay::water_of(chunk);
  if (!chunk.roads.mesh.indices.empty()) roads = GpuOverlay::roads_of(chunk);
  stitch(chunk, coarse);
}

void GpuChunk::stitch(const Chunk& chunk, CoarseSides coarse) {
  if (std::exchange(coarse_, coarse) == coarse) return;
  const std::vector<std::uint16_t> seams = narrowed(stitched({}, chunk.seams, coarse));
  index_count_ = chunk.ground.indices.size() + seams.size();
  glBindVertexArray(layout_.name());
  glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLintptr>(chunk.ground.indices.size() * sizeof seams[0]),
                  static_cast<GLsizeiptr>(seams.size() * sizeof seams[0]), seams.data());
  glBindVertexArray(0);
}

void GpuChunk::upload_objects(std::vector<Object> objects) {
  std::ranges::sort(objects, {}, [](const Object& object) { return std::pair(object.rule, object.id); });
  std::vector<Instance> list;
  for (const Object& object : objects) {
    if (groups.empty() || groups.back().model != object.rule) groups.push_back({object.rule, list.size(), 0, 0});
    ++groups.back().count;
    groups.back().largest_scale = std::max(groups.back().largest_scale, object.scale);
    // Each is a little lighter or darker, and warmer or cooler, than the next.
    const auto between = [&](int which, double reach) {
      return Random{object.id}.with(which).between(1 - reach, 1 + reach);
    };
    list.push_back({glm::vec4(object.position - origin, object.scale), object.rotation,
                    DVec3(between(10, 0.12), 1, 1) * between(11, 0.18)});
  }
  instances = gl::buffer<Instance>(GL_ARRAY_BUFFER, list);
}

void GpuChunk::draw(const DVec3& eye, FrameStats& stats) const {
  gl::set("u_origin", Vec3(origin - eye));
  glBindVertexArray(layout_.name());
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(index_count_), GL_UNSIGNED_SHORT, nullptr);
  stats.triangles += index_count_ / 3;
  ++stats.draw_calls;
}

}  // namespace knoll
