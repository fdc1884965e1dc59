#include "render/gpu_chunk.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <glm/ext/vector_uint3.hpp>
#include <utility>

#include "base/assert.hpp"
#include "scene/instances.hpp"

namespace knoll {
namespace {

struct GroundVertex {
  Vec3 position;
  float altitude;
  std::array<std::int16_t, 3> normal;
  std::uint16_t tone;
};

/// Writes into the bound index buffer from index `first` on, with `size` bytes per index.
void write_indices(std::size_t first, const std::vector<std::uint32_t>& indices, std::size_t size) {
  KNOLL_ASSERT(size == 2 || size == 4);
  const std::vector<std::uint16_t> narrow(indices.begin(), size == 2 ? indices.end() : indices.begin());
  glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLintptr>(first * size),
                  static_cast<GLsizeiptr>(indices.size() * size),
                  size == 2 ? static_cast<const void*>(narrow.data()) : indices.data());
}

}  // namespace

GpuChunk::GpuChunk(const Chunk& chunk, CoarseSides coarse)
    : bounds(chunk.bounds), origin(chunk.origin), cover(chunk.cover) {
  KNOLL_ASSERT(chunk.paint.tones.size() >= chunk.ground.positions.size());
  KNOLL_ASSERT(chunk.ground.normals.size() >= chunk.ground.positions.size());
  std::vector<GroundVertex> vertices(chunk.ground.positions.size());
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const glm::vec<3, std::int16_t> normal(chunk.ground.normals[i] * 32767.0F);
    vertices[i] = {chunk.ground.positions[i],
                   chunk.vertex_altitudes().empty() ? 0 : chunk.vertex_altitudes()[i],
                   {normal.x, normal.y, normal.z},
                   static_cast<std::uint16_t>(chunk.paint.tones[i] * 257)};
    mean_normal_ += chunk.ground.normals[i];
  }
  mean_normal_ = unit(mean_normal_);
  float least = 1;
  for (const Vec3& normal : chunk.ground.normals) least = std::min(least, dot(normal, mean_normal_));
  // A face may be steeper than the smooth normals at its corners.
  lowest_sun_ = least > 0 ? 0.05F + 1.5F * std::sqrt(1 - least * least) : 2;
  index_size_ = vertices.size() < 0xFFFF ? 2 : 4;
  std::size_t most = chunk.ground.indices.size();
  // Leave room for the larger variant of each seam, so that `stitch` never has to reallocate.
  for (const Seam& seam : chunk.seams) most += std::max(seam.level.size(), seam.coarse.size());

  glBindVertexArray(layout_.name());
  indices_ = gl::buffer<std::uint8_t>(GL_ELEMENT_ARRAY_BUFFER, std::vector<std::uint8_t>(most * index_size_));
  write_indices(0, sort_into_tiles(chunk.ground), index_size_);
  vertices_ = gl::buffer<GroundVertex>(GL_ARRAY_BUFFER, vertices);
  gl::attribute(0, 3, GL_FLOAT, sizeof(GroundVertex), offsetof(GroundVertex, position));
  gl::attribute(1, 3, GL_SHORT, sizeof(GroundVertex), offsetof(GroundVertex, normal));
  gl::attribute(2, 1, GL_UNSIGNED_SHORT, sizeof(GroundVertex), offsetof(GroundVertex, tone));
  gl::attribute(7, 1, GL_FLOAT, sizeof(GroundVertex), offsetof(GroundVertex, altitude));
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

std::vector<std::uint32_t> GpuChunk::sort_into_tiles(const Mesh& ground) {
  const auto include = [](Tile& tile, const Vec3& position) {
    tile.low = glm::min(tile.low, position);
    tile.high = glm::max(tile.high, position);
  };
  Tile& whole = tiles_.back();
  for (const Vec3& position : ground.positions) include(whole, position);
  const Vec3 size = glm::max(whole.high - whole.low, 1e-9F);
  // The tiles divide the two longer sides of the box, and are numbered along a Hilbert curve.
  const int thinnest = size.x < std::min(size.y, size.z) ? 0 : (size.y < size.z ? 1 : 2);
  constexpr std::array<std::uint8_t, 16> numbers{0, 1, 14, 15, 3, 2, 13, 12, 4, 7, 8, 11, 5, 6, 9, 10};
  const auto tile_of = [&](std::size_t index) {
    const glm::uvec3 cell((ground.positions[ground.indices[index]] - whole.low) * (3.99F / size));
    return numbers[4 * cell[(thinnest + 1) % 3] + cell[(thinnest + 2) % 3]];
  };
  std::array<std::size_t, numbers.size()> counts{};
  std::vector<std::uint8_t> tiles(ground.indices.size() / 3);
  for (std::size_t i = 0; i < tiles.size(); ++i) tiles[i] = tile_of(3 * i);
  for (const std::uint8_t tile : tiles) counts[tile] += 3;
  for (std::size_t i = 1; i < counts.size(); ++i) tiles_[i].end = tiles_[i - 1].end + counts[i - 1];
  std::vector<std::uint32_t> sorted(ground.indices.size());
  for (std::size_t i = 0; i < tiles.size();) {
    // A copy stays in registers for a run of triangles.
    const std::uint8_t number = tiles[i];
    Tile tile = tiles_[number];
    for (; i < tiles.size() && tiles[i] == number; ++i) {
      for (const std::uint32_t index : std::span(ground.indices).subspan(3 * i, 3)) {
        sorted[tile.end++] = index;
        include(tile, ground.positions[index]);
      }
    }
    tiles_[number] = tile;
  }
  return sorted;
}

void GpuChunk::stitch(const Chunk& chunk, CoarseSides coarse) {
  if (std::exchange(coarse_, coarse) == coarse) return;
  const std::vector<std::uint32_t> seams = stitched({}, chunk.seams, coarse);
  tiles_.back().end = chunk.ground.indices.size() + seams.size();
  glBindVertexArray(layout_.name());
  write_indices(chunk.ground.indices.size(), seams, index_size_);
  glBindVertexArray(0);
}

void GpuChunk::upload_objects(std::vector<Object> objects) {
  std::ranges::sort(objects, {}, [](const Object& object) { return std::pair(object.rule, object.id); });
  placed.reserve(objects.size());
  for (const Object& object : objects) {
    if (groups.empty() || groups.back().model != object.rule) groups.push_back({object.rule, placed.size(), 0, 0});
    ++groups.back().count;
    groups.back().largest_scale = std::max(groups.back().largest_scale, object.scale);
    placed.push_back({glm::vec4(object.position - origin, object.scale), object.rotation, object_tint(object.id)});
  }
  instances = gl::buffer<Instance>(GL_ARRAY_BUFFER, placed);
}

void GpuChunk::draw(const DVec3& eye, const ClipPlanes& planes, FrameStats& stats) const {
  // Leaving out fewer indices than this is not worth another draw call.
  constexpr std::size_t least_gap = 3000;
  const Vec3 offset(origin - eye);
  gl::set("u_origin", offset);
  glBindVertexArray(layout_.name());
  std::size_t from = 0;
  std::size_t to = 0;
  const auto draw_run = [&] {
    if (to == from) return;
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(to - from),
                   index_size_ == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT, gl::buffer_offset(from * index_size_));
    stats.triangles += (to - from) / 3;
    ++stats.draw_calls;
  };
  std::size_t end = 0;
  for (const Tile& tile : tiles_) {
    const std::size_t start = std::exchange(end, tile.end);
    if (start == end || !planes.touch_box(offset + (tile.low + tile.high) / 2.0F, (tile.high - tile.low) * 0.501F))
      continue;
    if (to == from || start >= to + least_gap) {
      draw_run();
      from = start;
    }
    to = end;
  }
  draw_run();
}

}  // namespace knoll
