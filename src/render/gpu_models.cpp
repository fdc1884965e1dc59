#include "render/gpu_models.hpp"

#include <algorithm>
#include <cstddef>

#include "base/assert.hpp"
#include "base/exact.hpp"

namespace knoll {
namespace {

struct ModelVertex {
  Vec3 position;
  Vec3 normal;
  Vec3 color;
  Vec2 uv;
};

}  // namespace

std::vector<GpuModels::Part> GpuModels::upload(const std::vector<ModelPart>& parts) {
  std::vector<Part> uploaded;
  for (const ModelPart& source : parts) {
    std::vector<ModelVertex> vertices(source.mesh.positions.size());
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      vertices[i] = {source.mesh.positions[i], source.mesh.normals[i],
                     source.color * (source.colors.empty() ? Vec3(1) : source.colors[i]),
                     source.uvs.empty() ? Vec2(0) : source.uvs[i]};
    }
    Part& part = uploaded.emplace_back();
    glBindVertexArray(part.layout.name());
    part.indices = gl::buffer<std::uint32_t>(GL_ELEMENT_ARRAY_BUFFER, source.mesh.indices);
    part.vertices = gl::buffer<ModelVertex>(GL_ARRAY_BUFFER, vertices);
    gl::attribute(0, 3, GL_FLOAT, sizeof(ModelVertex), offsetof(ModelVertex, position));
    gl::attribute(1, 3, GL_FLOAT, sizeof(ModelVertex), offsetof(ModelVertex, normal));
    gl::attribute(2, 3, GL_FLOAT, sizeof(ModelVertex), offsetof(ModelVertex, color));
    gl::attribute(3, 2, GL_FLOAT, sizeof(ModelVertex), offsetof(ModelVertex, uv));
    for (GLuint location = 4; location <= 6; ++location) glVertexAttribDivisor(location, 1);
    glBindVertexArray(0);
    part.index_count = source.mesh.indices.size();
    part.cutoff = source.cutoff;
    part.glow = source.glow;
    part.is_double_sided = source.is_double_sided;
    if (!source.texture) continue;
    part.texture = gl::texture(gl::Unit::skin, GL_TEXTURE_2D, GL_LINEAR_MIPMAP_LINEAR, GL_REPEAT);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, static_cast<GLsizei>(source.texture->width),
                 static_cast<GLsizei>(source.texture->rows), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 source.texture->values.data());
    glGenerateMipmap(GL_TEXTURE_2D);
  }
  return uploaded;
}

GpuModels::GpuModels(std::span<const Model> models) {
  for (const Model& model : models) entries_.push_back({upload(model.parts), upload(model.distant), model.reach()});
}

void GpuModels::draw(std::span<const GpuChunk* const> chunks, const Frame& frame, bool as_shadows,
                     FrameStats& stats) const {
  // A group this large gets its own draw call, straight from its chunk's buffer. Smaller groups are pooled.
  constexpr std::size_t large_group = 512;
  const DVec3& eye = frame.camera.eye;
  std::vector<std::array<std::vector<GpuChunk::Instance>, 2>> pools(entries_.size());
  for (const GpuChunk* chunk : chunks) {
    const double cell =
        std::max(length(chunk->bounds.centre - eye) - 0.7 * chunk->bounds.radius, 1e-9) * frame.around.cell_angle;
    for (const GpuChunk::Group& group : chunk->groups) {
      KNOLL_ASSERT(group.model < entries_.size());
      const Entry& entry = entries_[group.model];
      // A coarse chunk omits models smaller than half of its cell. The instances are thinned out to none by that size,
      // so that they do not vanish all at once when the level of detail changes.
      const double size_in_cells = entry.reach * group.largest_scale / cell;
      const auto count =
          static_cast<std::size_t>(static_cast<double>(group.count) * saturate(1.4 * (size_in_cells - 0.5)));
      const bool is_distant = !entry.distant.empty() && size_in_cells < (as_shadows ? 20 : 10);
      const Vec3 origin(chunk->origin - eye);
      if (count >= large_group) {
        gl::set("u_origin", origin);
        draw_instances(is_distant ? entry.distant : entry.near, chunk->instances, group.first, count, as_shadows,
                       stats);
        continue;
      }
      for (const GpuChunk::Instance& instance : std::span(chunk->placed).subspan(group.first, count))
        pools[group.model][is_distant ? 1 : 0].emplace_back(instance).place += glm::vec4(origin, 0);
    }
  }
  gl::set("u_origin", Vec3(0));
  for (std::size_t i = 0; i < 2 * pools.size(); ++i) {
    const std::vector<GpuChunk::Instance>& pool = pools[i / 2][i % 2];
    if (pool.empty()) continue;
    draw_instances(i % 2 == 0 ? entries_[i / 2].near : entries_[i / 2].distant,
                   gl::buffer<GpuChunk::Instance>(GL_ARRAY_BUFFER, pool), 0, pool.size(), as_shadows, stats);
  }
}

void GpuModels::draw_instances(const std::vector<Part>& parts, const gl::Object& instances, std::size_t first,
                               std::size_t count, bool as_shadows, FrameStats& stats) {
  using Instance = GpuChunk::Instance;
  const std::size_t start = first * sizeof(Instance);
  for (const Part& part : parts) {
    glBindVertexArray(part.layout.name());
    glBindBuffer(GL_ARRAY_BUFFER, instances.name());
    gl::attribute(4, 4, GL_FLOAT, sizeof(Instance), start + offsetof(Instance, place));
    gl::attribute(5, 4, GL_FLOAT, sizeof(Instance), start + offsetof(Instance, rotation));
    gl::attribute(6, 3, GL_FLOAT, sizeof(Instance), start + offsetof(Instance, shade));
    gl::bind(gl::Unit::skin, GL_TEXTURE_2D, part.texture);
    gl::set("u_skin_use", Vec3(part.texture.name() != 0 ? 1 : 0, part.cutoff, part.glow));
    (as_shadows || part.is_double_sided ? glDisable : glEnable)(GL_CULL_FACE);
    glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(part.index_count), GL_UNSIGNED_INT, nullptr,
                            static_cast<GLsizei>(count));
    stats.triangles += count * part.index_count / 3;
    ++stats.draw_calls;
  }
  // The buffer may be deleted next, which would unhook it from a layout that is still bound.
  glBindVertexArray(0);
}

}  // namespace knoll
