#pragma once

// A worker thread can take seconds to reach a point where it can stop. These functions stop workers in the background,
// so that closing a world does not freeze the interface.

#include <functional>
#include <memory>

namespace knoll::editor {

/// Runs `stop` on another thread. Once it has returned, `worker` is released on the calling thread.
void stop_in_background(std::shared_ptr<void> worker, std::function<void()> stop);

template <class Worker>
void stop_in_background(const std::shared_ptr<Worker>& worker) {
  stop_in_background(worker, [own = worker.get()] { own->stop(); });
}

/// Blocks until all workers have stopped. Call it before the application exits.
void wait_for_background_stops();

}  // namespace knoll::editor
