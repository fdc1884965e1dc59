#include "base/jobs.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

#include "base/float_mode.hpp"
#include "base/threads.hpp"

namespace knoll {
namespace {

void run_on_own_threads(int count, const std::function<void()>& worker) {
  Threads others;
  for (int i = 1; i < count; ++i) {
    try {
      others.start(worker);
    } catch (const std::system_error&) {
      break;  // The threads that did start share all the work.
    }
  }
  worker();
}

}  // namespace

Status Jobs::for_each(std::string_view stage, std::size_t count,
                      const std::function<void(std::size_t, Scratch&)>& job) const {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> stopped = progress && !progress(stage, 0);
  std::mutex mutex;
  std::size_t done = 0;
  std::exception_ptr thrown;

  const std::function<void()> worker = [&] {
    const ExactFloatMode mode;
    Scratch scratch;
    try {
      for (std::size_t index = next++; index < count && !stopped; index = next++) {
        job(index, scratch);
        if (!progress) continue;
        const std::scoped_lock lock(mutex);
        if (!progress(stage, static_cast<double>(++done) / static_cast<double>(count))) stopped = true;
      }
    } catch (...) {
      const std::scoped_lock lock(mutex);
      thrown = std::current_exception();
      stopped = true;
    }
  };

  const std::size_t wanted = threads > 0 ? static_cast<unsigned>(threads) : std::thread::hardware_concurrency();
  const int workers = static_cast<int>(std::max<std::size_t>(1, std::min(wanted, count)));
  if (run_workers) {
    run_workers(workers, worker);
  } else {
    run_on_own_threads(workers, worker);
  }
  if (thrown) std::rethrow_exception(thrown);
  if (stopped) return failure("cancelled");
  return {};
}

}  // namespace knoll
