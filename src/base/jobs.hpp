#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "base/diagnostic.hpp"
#include "base/scratch.hpp"

namespace knoll {

/// Says how a long task is spread over threads, and how its progress is reported.
struct Jobs {
  /// The number of threads, or 0 for one on each core.
  int threads = 0;
  /// Calls `worker` on `count` threads at once, and returns when all the calls have returned. It may make fewer calls,
  /// but at least one. A game plugs in its job system here; if this is empty, Knoll starts its own threads.
  std::function<void(int count, const std::function<void()>& worker)> run_workers = {};
  /// Receives the share of a stage that is done, from 0 to 1. Calls may come from any thread, but never overlap.
  /// Returning false cancels the work.
  std::function<bool(std::string_view stage, double share)> progress = {};

  /// Runs `job` for each index below `count`, in no fixed order. It fails only if cancelled.
  /// An exception from a job, such as running out of memory, is rethrown on the calling thread.
  Status for_each(std::string_view stage, std::size_t count,
                  const std::function<void(std::size_t index, Scratch& scratch)>& job) const;
};

}  // namespace knoll
