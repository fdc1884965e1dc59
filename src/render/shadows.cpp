#include "render/shadows.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "base/assert.hpp"

namespace knoll {
namespace {

/// In the sun's view: x and y across the light, and z toward it.
struct Box {
  DVec3 low{1e300};
  DVec3 high{-1e300};

  void include(const DVec3& point, double margin) {
    low = glm::min(low, point - margin);
    high = glm::max(high, point + margin);
  }
  [[nodiscard]] bool is_empty() const { return low.x >= high.x || low.y >= high.y; }
};

}  // namespace

ShadowCascades::ShadowCascades(std::size_t cascades, int side)
    : side_(side),
      maps_(gl::texture(gl::Unit::shadow, GL_TEXTURE_2D_ARRAY, GL_LINEAR, GL_CLAMP_TO_EDGE)),
      projections_(cascades, glm::mat4(1)) {
  KNOLL_ASSERT(cascades >= 1 && cascades <= 4);
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT24, side, side, static_cast<GLsizei>(cascades), 0,
               GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, nullptr);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

void ShadowCascades::render(const Camera& camera, const Surroundings& around, std::span<const GpuChunk* const> chunks,
                            const DrawCasters& draw) {
  ends_ = glm::vec4(0);
  Range seen{1e300, 0};
  for (const GpuChunk* chunk : chunks) {
    const double distance = length(chunk->bounds.centre - camera.eye);
    if (camera.sees(chunk->bounds))
      seen = {std::min(seen.low, distance - chunk->bounds.radius),
              std::max(seen.high, distance + chunk->bounds.radius)};
  }
  if (!around.look.shadows || seen.width() <= 0) return;
  const double start = std::max(seen.low, 12 * around.metre);
  const double ratio = std::clamp(std::pow(seen.high / start, 1.0 / static_cast<double>(projections_.size())), 1.01,
                                  projections_.size() == 1 ? 40.0 : 6.0);

  const DVec3 aside = std::fabs(dot(around.sun, around.up)) < 0.999 ? around.up : camera.right();
  const glm::dmat4 view = glm::lookAt(DVec3(0), -around.sun, aside);
  const auto in_sun_view = [&](const DVec3& offset) { return DVec3(view * glm::dvec4(offset, 1)); };
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glViewport(0, 0, side_, side_);
  const GLenum no_color = GL_NONE;
  glDrawBuffers(1, &no_color);
  glReadBuffer(GL_NONE);
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(1.0F, 2.0F);

  Range slice{0, start};
  for (int cascade = 0; cascade < static_cast<int>(projections_.size()); ++cascade) {
    slice = {cascade == 0 ? 0 : slice.high, slice.high * ratio};
    Box frustum;
    for (const DVec2 corner : {DVec2(-1, -1), DVec2(-1, 1), DVec2(1, -1), DVec2(1, 1)}) {
      frustum.include(in_sun_view(unit(camera.ray(corner.x, corner.y)) * slice.low), 0);
      frustum.include(in_sun_view(camera.ray(corner.x, corner.y) * slice.high), 0);
    }
    Box box;
    for (const GpuChunk* chunk : chunks) {
      const auto& [centre, radius] = chunk->bounds;
      const double distance = length(centre - camera.eye);
      if (distance + radius > slice.low && distance - radius < slice.high && camera.sees(chunk->bounds)) {
        box.include(in_sun_view(centre - camera.eye), radius);
      }
    }
    box = {glm::max(box.low, frustum.low), glm::min(box.high, frustum.high)};
    if (box.is_empty()) box = frustum;

    std::vector<const GpuChunk*> casters;
    for (const GpuChunk* chunk : chunks) {
      const DVec3 centre = in_sun_view(chunk->bounds.centre - camera.eye);
      const DVec3 outside = centre - glm::clamp(centre, box.low, DVec3(box.high.x, box.high.y, 1e300));
      if (length(outside) > chunk->bounds.radius) continue;
      casters.push_back(chunk);
      box.high.z = std::max(box.high.z, centre.z + chunk->bounds.radius);
    }
    glm::mat4& projection = projections_[static_cast<std::size_t>(cascade)];
    projection = glm::ortho(box.low.x, box.high.x, box.low.y, box.high.y, -box.high.z, -box.low.z) * view;
    ends_[cascade] = static_cast<float>(slice.high);
    texels_[cascade] = static_cast<float>((box.high.x - box.low.x + box.high.y - box.low.y) / (2 * side_));
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, maps_.name(), 0, cascade);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw(projection, casters);
  }
  for (auto unused = static_cast<int>(projections_.size()); unused < 4; ++unused) ends_[unused] = 1e30F;
  glDisable(GL_POLYGON_OFFSET_FILL);
}

void ShadowCascades::apply() const {
  gl::bind(gl::Unit::shadow, GL_TEXTURE_2D_ARRAY, maps_);
  gl::set("u_cascades", projections_);
  gl::set("u_cascade_ends", ends_);
  gl::set("u_cascade_texels", texels_);
}

}  // namespace knoll
