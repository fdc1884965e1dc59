#pragma once

#include "base/background_thread.hpp"
#include "view/live/renderer_cache.hpp"
#include "view/live/world_swapper.hpp"

namespace knoll {

/// A rendered frame, with the recipe revision and the view request that it answers.
struct Picture {
  Image image;
  Camera camera;
  std::optional<Legend> legend;
  std::uint64_t revision = 0;
  std::uint64_t request = 0;
  bool is_finished = false;  ///< Whether it shows the final world, in full detail and quality.
  double seconds = 0;        ///< The time that drawing took.
  std::size_t triangles = 0;
  std::size_t bytes = 0;  ///< The memory of the chunks that are ready.
};

/// Streams and draws a changing world on its own thread, so that the interface never waits. While the camera or the
/// world changes, it lowers the quality as far as it must to keep up. Once both are still, it draws one picture at full
/// quality.
class Preview {
 public:
  /// Both callbacks run on the render thread.
  Preview(EnterGl enter_gl, std::function<void(Result<Picture>)> deliver);

  void show(Version version);
  void look(const ViewRequest& request);
  /// Stops the thread, and blocks until the current picture is done. No picture is delivered after it returns.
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
