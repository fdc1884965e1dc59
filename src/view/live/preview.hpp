#pragma once

#include "base/background_thread.hpp"
#include "view/live/renderer_cache.hpp"
#include "view/live/world_swapper.hpp"

namespace knoll {

struct Picture {
  Image image;
  Camera camera;
  std::optional<Legend> legend;
  std::uint64_t revision = 0;
  std::uint64_t request = 0;
  bool is_finished = false;  ///< Of the true world, in full detail and quality.
  double seconds = 0;        ///< That it took to draw.
  std::size_t triangles = 0;
  std::size_t bytes = 0;  ///< Of the chunks that are ready.
};

/// Streams and draws a changing world on a thread of its own, so that no window ever waits for either. While things
/// move it gives up as much quality as it must to keep up, and once all is still it draws one finished picture.
class Preview {
 public:
  /// Both are called on that thread.
  Preview(EnterGl enter_gl, std::function<void(Result<Picture>)> deliver);

  void show(Version version);
  void look(const ViewRequest& request);
  /// Waits for the picture that is being drawn. None follows.
  void stop() { thread_.stop(); }

 private:
  class RenderLoop;
  void run();

  EnterGl enter_gl_;
  std::function<void(Result<Picture>)> deliver_;
  std::vector<Version> versions_;
  std::optional<ViewRequest> request_;
  BackgroundThread thread_;
};

}  // namespace knoll
