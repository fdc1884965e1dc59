#pragma once

#include <vector>

#include "render/gpu_chunk.hpp"

namespace knoll {

/// A world's models in the graphics card's memory.
class GpuModels {
 public:
  explicit GpuModels(std::span<const Model> models);

  /// Draws the chunks' objects as instances, with the program in use. As objects get smaller on screen it switches to
  /// their distant models, and then draws fewer and fewer of them. Small groups from all chunks share draw calls.
  void draw(std::span<const GpuChunk* const> chunks, const Frame& frame, bool as_shadows, FrameStats& stats) const;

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

  static void draw_instances(const std::vector<Part>& parts, const gl::Object& instances, std::size_t first,
                             std::size_t count, bool as_shadows, FrameStats& stats);

  std::vector<Entry> entries_;
};

}  // namespace knoll
