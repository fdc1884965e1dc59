#pragma once

#include <map>
#include <memory>

#include "render/renderer.hpp"
#include "stream/streamer.hpp"
#include "view/camera/shot.hpp"

namespace knoll {

/// Streams chunks around a moving camera and uploads them to the GPU. The renderer's OpenGL context must stay current.
class LiveView {
 public:
  LiveView(const World& world, const StreamOptions& options);

  /// Streams and uploads chunks within a time budget. Returns whether the set of shown chunks changed.
  bool update(std::span<const Viewer> viewers, double budget_seconds);
  /// The shown chunks as a frame to draw. It is valid until the next `update`.
  [[nodiscard]] Frame frame(const Shot& shot, int width, int rows) const;
  /// The angle that a cell spans at the streamer's level of detail, for `Surroundings::cell_angle`.
  [[nodiscard]] double cell_angle() const;
  [[nodiscard]] Streamer& streamer() { return streamer_; }

 private:
  World world_;
  Streamer streamer_;
  std::map<std::uint64_t, std::shared_ptr<GpuChunk>> uploaded_;
  std::vector<const GpuChunk*> shown_;
};

}  // namespace knoll
