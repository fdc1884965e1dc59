#pragma once

#include <array>
#include <functional>
#include <vector>

#include "render/gpu_chunk.hpp"

namespace knoll {

/// Cascaded shadow maps. Each cascade covers a range of distance, and is fitted to the ground that is in view there.
class ShadowCascades {
 public:
  /// Draws the chunks' ground and objects. `projection` takes positions relative to the eye.
  using DrawCasters = std::function<void(const glm::mat4& projection, std::span<const GpuChunk* const>)>;

  ShadowCascades(std::size_t cascades, int side);

  void render(const Camera& camera, const Surroundings& around, std::span<const GpuChunk* const> chunks,
              const DrawCasters& draw);
  /// Sets what shadow.glsl reads, in the program in use.
  void apply() const;

 private:
  int side_;
  gl::Object maps_;
  gl::Object framebuffer_{gl::Kind::framebuffer};
  std::vector<glm::mat4> projections_;
  glm::vec4 ends_{0};
  glm::vec4 texels_{0};
};

}  // namespace knoll
