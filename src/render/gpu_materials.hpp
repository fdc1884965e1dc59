#pragma once

#include <vector>

#include "render/gl.hpp"
#include "scene/camera.hpp"
#include "scene/material.hpp"

namespace knoll {

/// A world's textures as two texture arrays, and the noise that the shaders share.
class GpuMaterials {
 public:
  explicit GpuMaterials(std::span<const Material> materials);

  /// Updates the tints and scales without uploading anything. If any texture differs, it changes nothing and returns
  /// false.
  bool retint(std::span<const Material> materials);
  /// Sets what ground.glsl reads, in the program in use.
  void apply(const Camera& camera, const Surroundings& around) const;
  /// The mean colour of the first three materials, which usually cover the most ground. It tints the bounce light.
  [[nodiscard]] Vec3 typical_albedo() const;

 private:
  std::vector<Material> materials_;
  std::vector<glm::vec4> means_;
  gl::Object colors_;
  gl::Object bumps_;
  gl::Object noise_;
};

/// A point's coordinates within a pattern that repeats every `period` units, where a unit is `size` metres. The wrap is
/// done in double precision, so that shaders can add small eye-relative offsets to it anywhere in the world.
Vec3 place_in_pattern(const DVec3& point, double size, double period);

}  // namespace knoll
