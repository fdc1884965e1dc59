#include "capi/jobs.hpp"

#include <fmt/format.h>

#include <condition_variable>

#include "base/assert.hpp"
#include "capi/handles.hpp"

namespace knoll::capi {
namespace {

/// Runs `worker` on the calling thread and on up to `count - 1` of the host's jobs. It waits only for jobs that have
/// started, so it cannot deadlock when the job system is busy or when the caller is itself one of its jobs.
void run_with_helpers(const HostJobs& options, int count, const std::function<void()>& worker) {
  KNOLL_ASSERT(options.submit != nullptr);
  struct Helpers {
    std::mutex mutex;
    std::condition_variable idle;
    int at_work = 0;
    bool is_over = false;
  };
  const auto helpers = std::make_shared<Helpers>();
  const auto help = [helpers, &worker] {
    std::unique_lock lock(helpers->mutex);
    if (helpers->is_over) return;
    ++helpers->at_work;
    lock.unlock();
    worker();
    lock.lock();
    --helpers->at_work;
    helpers->idle.notify_all();
  };
  try {
    for (int i = 1; i < count; ++i) submitter(options.submit, options.user)(help);
  } catch (...) {  // NOLINT(bugprone-empty-catch): those that were submitted share all the work.
  }
  worker();
  std::unique_lock lock(helpers->mutex);
  helpers->is_over = true;
  helpers->idle.wait(lock, [&] { return helpers->at_work == 0; });
}

}  // namespace

Jobs jobs_of(const HostJobs& options, std::atomic<bool>& is_cancelled) {
  if (options.threads < 0 || options.threads > 1024)
    refuse(fmt::format("threads must be from 0 to 1024, not {}", options.threads));
  Jobs jobs{.threads = options.threads};
  if (options.submit != nullptr)
    jobs.run_workers = [options](int count, const std::function<void()>& worker) {
      run_with_helpers(options, count, worker);
    };
  if (options.progress != nullptr) {
    jobs.progress = [options, &is_cancelled](std::string_view stage, double share) {
      if (options.progress(options.user, std::string(stage).c_str(), share) == 0) is_cancelled = true;
      return !is_cancelled;
    };
  }
  return jobs;
}

}  // namespace knoll::capi
