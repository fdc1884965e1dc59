#pragma once

// A thread may be seconds from a point where it can stop, and a world is closed without waiting for that.

#include <functional>
#include <memory>

namespace knoll::editor {

/// Runs `stop` on another thread, and lets go of `worker` on this one once that has returned.
void stop_in_background(std::shared_ptr<void> worker, std::function<void()> stop);

template <class Worker>
void stop_in_background(const std::shared_ptr<Worker>& worker) {
  stop_in_background(worker, [own = worker.get()] { own->stop(); });
}

/// Before the application ends.
void wait_for_background_stops();

}  // namespace knoll::editor
