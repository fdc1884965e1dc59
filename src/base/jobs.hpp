#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "base/diagnostic.hpp"
#include "base/scratch.hpp"

namespace knoll {

/// How long work is spread over threads and watched.
struct Jobs {
  /// 0 for one on each core.
  int threads = 0;
  /// Calls `worker` on `count` threads at once, and returns when all have. Empty for Knoll's own threads; a game
  /// puts its job system here. Making fewer calls is allowed, down to one.
  std::function<void(int count, const std::function<void()>& worker)> run_workers = {};
  /// Told, on any thread but one at a time, how much of a stage is done. Returning false cancels the work.
  std::function<bool(std::string_view stage, double share)> progress = {};

  /// Runs `job` for each index below `count`, in no fixed order. It fails only if cancelled.
  /// An exception from a job, such as running out of memory, is rethrown on the calling thread.
  Status for_each(std::string_view stage, std::size_t count,
                  const std::function<void(std::size_t index, Scratch& scratch)>& job) const;
};

}  // namespace knoll
