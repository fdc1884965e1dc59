#pragma once

#include <map>
#include <memory>

#include "render/renderer.hpp"
#include "stream/streamer.hpp"
#include "view/camera/shot.hpp"

namespace knoll {

/// A streamer joined to a renderer, for a camera that moves. The renderer's context must be current throughout.
class LiveView {
 public:
  LiveView(const World& world, const StreamOptions& options);

  /// Streams and uploads, within the budget. Returns whether other chunks are shown.
  bool update(std::span<const Viewer> viewers, double budget_seconds);
  /// What is shown now, ready to draw. It holds until the next update.
  [[nodiscard]] Frame frame(const Shot& shot, int width, int rows) const;
  /// See `Surroundings`.
  [[nodiscard]] double cell_angle() const;
  [[nodiscard]] Streamer& streamer() { return streamer_; }

 private:
  World world_;
  Streamer streamer_;
  std::map<std::uint64_t, std::shared_ptr<GpuChunk>> uploaded_;
  std::vector<const GpuChunk*> shown_;
};

}  // namespace knoll
