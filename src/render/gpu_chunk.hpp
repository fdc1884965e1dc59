#pragma once

#include "render/gl.hpp"
#include "render/renderer.hpp"

namespace knoll {

/// A chunk's ground in the graphics card's memory.
class GpuChunk {
 public:
  GpuChunk(const Chunk& chunk, CoarseSides coarse);

  /// With the program in use, whose positions are relative to `eye`.
  void draw(const DVec3& eye, FrameStats& stats) const;

  const Ball bounds;

 private:
  DVec3 origin_;
  gl::Object layout_{gl::Kind::vertex_array};
  gl::Object vertices_;
  gl::Object weights_;
  gl::Object indices_;
  std::size_t index_count_ = 0;
};

}  // namespace knoll
