#pragma once

#include <knoll/knoll.h>

#include <atomic>
#include <cstdint>

#include "base/jobs.hpp"

namespace knoll::capi {

/// The members of an options struct that say how a long call is spread over threads.
struct HostJobs {
  std::int32_t threads;
  knoll_submit_function submit;
  std::int32_t (*progress)(void* user, const char* stage, double share);
  void* user;
};

/// Refuses a number of threads that is out of range. `is_cancelled` is set if the host cancels, and must outlive the
/// result.
Jobs jobs_of(const HostJobs& options, std::atomic<bool>& is_cancelled);

}  // namespace knoll::capi
