#include "session/background_stop.hpp"

#include <QTimer>
#include <future>
#include <list>

#include "base/assert.hpp"

namespace knoll::editor {
namespace {

struct Stopping {
  std::shared_ptr<void> worker;
  std::future<void> stopped;  ///< Comes last, so that its destructor waits before `worker` is released.
};

std::list<Stopping>& stopping() {
  static std::list<Stopping> all;
  return all;
}

void sweep() {
  stopping().remove_if(
      [](const Stopping& one) { return one.stopped.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
  if (!stopping().empty()) QTimer::singleShot(200, sweep);
}

}  // namespace

void stop_in_background(std::shared_ptr<void> worker, std::function<void()> stop) {
  KNOLL_ASSERT(stop != nullptr);
  if (stopping().empty()) QTimer::singleShot(200, sweep);
  stopping().push_back({std::move(worker), std::async(std::launch::async, std::move(stop))});
}

void wait_for_background_stops() { stopping().clear(); }

}  // namespace knoll::editor
