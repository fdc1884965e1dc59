#pragma once

#include "render/gl.hpp"
#include "render/renderer.hpp"

namespace knoll {

/// A mesh that lies over a chunk's ground, in the graphics card's memory.
class GpuOverlay {
 public:
  static GpuOverlay water_of(const Chunk& chunk);
  static GpuOverlay roads_of(const Chunk& chunk);

  /// Draws with the program in use. `origin` is the chunk's origin relative to the eye.
  void draw(const DVec3& origin, FrameStats& stats) const;
  /// Draws as a single instance. The program for objects must be in use.
  void draw_as_object(const DVec3& origin, FrameStats& stats) const;

 private:
  /// `extras` are a third attribute, after the position and the normal.
  GpuOverlay(const Mesh& mesh, std::span<const glm::vec4> extras);

  gl::Object layout_{gl::Kind::vertex_array};
  std::array<gl::Object, 3> attributes_;
  gl::Object indices_;
  std::size_t index_count_;
};

}  // namespace knoll
