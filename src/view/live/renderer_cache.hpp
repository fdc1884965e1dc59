#pragma once

#include "render/renderer.hpp"
#include "world/world.hpp"

namespace knoll {

/// Makes an OpenGL context current on the calling thread, for as long as the result lives.
using EnterGl = std::function<Result<std::shared_ptr<void>>()>;

/// An `EnterGl` that needs no window or display.
Result<std::shared_ptr<void>> enter_headless_gl();

/// Provides a renderer for a series of worlds, and reuses the shaders and textures that they share.
class RendererCache {
 public:
  /// The returned renderer is valid until the next call.
  Result<Renderer*> renderer_of(const World& world);

 private:
  Palette::BuiltIns textures_;
  std::unique_ptr<Renderer> renderer_;
};

}  // namespace knoll
