#include "hydro/rows.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace knoll {

void for_bands(const Jobs& jobs, std::size_t first, std::size_t last, std::size_t width,
               const std::function<void(std::size_t, std::size_t, Scratch&)>& job) {
  if (last <= first) return;
  KNOLL_ASSERT(width > 0);
  // Below this many samples, starting a thread costs more than it saves.
  constexpr std::size_t worth_sharing = 150'000;
  const std::size_t band = std::max<std::size_t>(1, 32'768 / width);
  const Jobs quiet{.threads = (last - first) * width < worth_sharing ? 1 : jobs.threads,
                   .run_workers = jobs.run_workers};
  (void)quiet.for_each({}, (last - first + band - 1) / band, [&](std::size_t index, Scratch& scratch) {
    job(first + index * band, std::min(last, first + (index + 1) * band), scratch);
  });
}

Status report(const Jobs& jobs, std::string_view stage, double share) {
  if (jobs.progress && !jobs.progress(stage, share)) return failure("cancelled");
  return {};
}

}  // namespace knoll
