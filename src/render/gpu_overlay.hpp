#pragma once

#include "render/gl.hpp"
#include "render/renderer.hpp"

namespace knoll {

/// A mesh that lies over a chunk's ground, in the graphics card's memory.
class GpuOverlay {
 public:
  static GpuOverlay water_of(const Chunk& chunk);
  static GpuOverlay roads_of(const Chunk& chunk);

  /// With the program in use. `origin` is the chunk's, relative to the eye.
  void draw(const DVec3& origin, FrameStats& stats) const;
  /// With the program for objects, as a single instance.
  void draw_as_object(const DVec3& origin, FrameStats& stats) const;

 private:
  /// `extras` are a third attribute, after the position and the normal.
  GpuOverlay(const Mesh& mesh, std::span<const Vec3> extras);

  gl::Object layout_{gl::Kind::vertex_array};
  std::array<gl::Object, 3> attributes_;
  gl::Object indices_;
  std::size_t index_count_;
};

}  // namespace knoll
