#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "base/jobs.hpp"

namespace knoll {

/// Runs `job` on bands of rows that together run from `first` up to `last`. One pass over a map is too short to report
/// or cancel; that is left to `report`, between passes.
void for_bands(const Jobs& jobs, std::size_t first, std::size_t last, std::size_t width,
               const std::function<void(std::size_t first, std::size_t last, Scratch& scratch)>& job);

template <class Job>
void for_rows(const Jobs& jobs, std::size_t first, std::size_t last, std::size_t width, const Job& job) {
  for_bands(jobs, first, last, width, [&](std::size_t from, std::size_t to, Scratch& /*scratch*/) {
    for (std::size_t row = from; row < to; ++row) job(row);
  });
}

/// Reports progress to the jobs' callback, and fails if the callback cancels.
Status report(const Jobs& jobs, std::string_view stage, double share);

}  // namespace knoll
