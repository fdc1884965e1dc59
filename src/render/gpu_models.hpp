#pragma once

#include <vector>

#include "render/gpu_chunk.hpp"

namespace knoll {

/// A world's models in the graphics card's memory.
class GpuModels {
 public:
  explicit GpuModels(std::span<const Model> models);

  /// Draws a chunk's objects as instances, with the program in use. As they get small in the picture it takes their
  /// distant likenesses, and then fewer and fewer of them.
  void draw(const GpuChunk& chunk, const Frame& frame, bool as_shadows, FrameStats& stats) const;

 private:
  struct Part {
    gl::Object layout{gl::Kind::vertex_array};
    gl::Object vertices;
    gl::Object indices;
    gl::Object texture;
    std::size_t index_count = 0;
    float cutoff = 0;
    float glow = 0;
    bool is_double_sided = false;
  };
  struct Entry {
    std::vector<Part> near;
    std::vector<Part> distant;
    float reach;
  };
  static std::vector<Part> upload(const std::vector<ModelPart>& parts);

  std::vector<Entry> entries_;
};

}  // namespace knoll
