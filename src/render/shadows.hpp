#pragma once

#include <array>
#include <functional>
#include <vector>

#include "render/gpu_chunk.hpp"

namespace knoll {

/// Shadow maps for a few ranges of distance, each fitted to the ground that is in view there.
class Shadows {
 public:
  /// Draws what a chunk holds with a projection from eye-relative positions.
  using DrawCasters = std::function<void(const glm::mat4& projection, std::span<const GpuChunk* const>)>;

  Shadows(std::size_t cascades, int side);

  void render(const Camera& camera, const Surroundings& around, std::span<const GpuChunk* const> chunks,
              const DrawCasters& draw);
  /// Sets what light.glsl reads, in the program in use.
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
