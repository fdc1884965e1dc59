#pragma once

#include "look/values.hpp"
#include "render/gl.hpp"

namespace knoll {

/// A world's textures as two texture arrays, and the noise that the shaders share.
class GpuMaterials {
 public:
  explicit GpuMaterials(std::span<const Material> materials);

  /// Updates the tints and scales without uploading anything. If any texture differs, it changes nothing and returns
  /// false.
  bool retint(std::span<const Material> materials);
  void bind() const;
  [[nodiscard]] const GroundStyle& style() const { return style_; }

 private:
  GroundStyle style_;
  gl::Object colors_;
  gl::Object bumps_;
  gl::Object noise_;
};

}  // namespace knoll
