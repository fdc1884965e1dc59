#pragma once

#include <memory>
#include <span>

#include "base/diagnostic.hpp"
#include "scene/camera.hpp"
#include "scene/chunk.hpp"

namespace knoll {

class GpuChunk;

struct FrameStats {
  std::size_t triangles = 0;  ///< In all passes, those for shadows too.
  std::size_t draw_calls = 0;
};

/// Debug views for inspecting a world.
struct Overlay {
  /// If given, the ground has no textures, and its tones pick from these colours.
  std::optional<std::array<Color, 5>> ramp = {};
  bool is_wireframe = false;  ///< Not in OpenGL ES.
};

struct Frame {
  Camera camera;
  Surroundings around;
  std::span<const GpuChunk* const> chunks;  ///< Those out of view still cast shadows.
  int width = 0;
  int rows = 0;
  Overlay overlay = {};
  double seconds = 0;  ///< It moves waves, rivers and clouds.
};

/// Draws chunks with OpenGL ES 3.0 or OpenGL 3.3. The context that it was made in must be current whenever it or
/// one of its chunks is used or destroyed.
class Renderer {
 public:
  static constexpr int largest_side = 8192;

  static Result<std::unique_ptr<Renderer>> create(Quality quality, std::span<const Material> materials,
                                                  std::span<const Model> models);
  static std::shared_ptr<GpuChunk> upload(const Chunk& chunk, CoarseSides coarse);
  /// Switches an uploaded chunk's seams to match the levels of detail of its neighbours.
  static void stitch(GpuChunk& uploaded, const Chunk& chunk, CoarseSides coarse);

  virtual ~Renderer() = default;
  /// Switches to other materials and models, keeping the shaders and, if they are unchanged, the materials' textures.
  /// If other shaders would be needed, it changes nothing and returns false.
  virtual bool reuse_for(Quality quality, std::span<const Material> materials, std::span<const Model> models) = 0;
  /// Draws into an OpenGL framebuffer of the frame's size.
  virtual FrameStats draw(const Frame& frame, unsigned framebuffer) = 0;
  virtual Result<Image> snapshot(const Frame& frame) = 0;
  /// The counts for the last frame that was drawn.
  [[nodiscard]] virtual FrameStats stats() const = 0;
};

}  // namespace knoll
