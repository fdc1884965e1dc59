#include "bake/store/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#ifndef _WIN32
#include <sys/resource.h>
#include <unistd.h>
#endif

#include "base/text.hpp"
#include "io/files.hpp"

namespace knoll {

double available_memory() {
  double bytes = std::numeric_limits<double>::max();
#ifndef _WIN32
  bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  const std::string container_limit = read_file("/sys/fs/cgroup/memory.max", 65536).value_or("");
  bytes = std::min(bytes, parse_number(container_limit).value_or(bytes));
#endif
  return bytes;
}

Status check_memory(double needed, std::optional<double> allowed) {
  const double limit = allowed.value_or(available_memory());
  if (needed <= limit) return {};
  return failure(fmt::format("this needs about {:.0f} MB of memory, over the limit of {:.6g} MB", needed / 0x1p20,
                             limit < 0x1p20 ? limit / 0x1p20 : std::floor(limit / 0x1p20)),
                 "ask for a smaller area, a lower resolution or fewer parts, or raise --max-memory");
}

}  // namespace knoll
