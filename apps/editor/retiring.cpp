#include "retiring.hpp"

#include <QTimer>
#include <future>
#include <list>

namespace knoll::editor {
namespace {

struct Retired {
  std::shared_ptr<void> worker;
  std::future<void> stopped;  ///< Its destructor waits.
};

std::list<Retired>& retired() {
  static std::list<Retired> all;
  return all;
}

void sweep() {
  retired().remove_if(
      [](const Retired& one) { return one.stopped.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
  if (!retired().empty()) QTimer::singleShot(200, sweep);
}

}  // namespace

void retire(std::shared_ptr<void> worker, std::function<void()> stop) {
  if (retired().empty()) QTimer::singleShot(200, sweep);
  retired().push_back({std::move(worker), std::async(std::launch::async, std::move(stop))});
}

void wait_for_the_retired() { retired().clear(); }

}  // namespace knoll::editor
