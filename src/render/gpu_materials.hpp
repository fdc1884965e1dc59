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

  /// Takes other tints and scales. It does nothing, and returns false, unless the textures are the same.
  bool retint(std::span<const Material> materials);
  /// Sets what ground.glsl reads, in the program in use.
  void apply(const Camera& camera, const Surroundings& around) const;
  /// The colour of the first materials, which cover the most, for light that bounces off the ground.
  [[nodiscard]] Vec3 typical_albedo() const;

 private:
  std::vector<Material> materials_;
  std::vector<glm::vec4> means_;
  gl::Object colors_;
  gl::Object bumps_;
  gl::Object noise_;
};

/// Where a point lies in a pattern that repeats every `period` units of `size` metres. Worked out in double
/// precision, it lets shaders add small offsets from the eye anywhere in the world.
Vec3 place_in_pattern(const DVec3& point, double size, double period);

}  // namespace knoll
