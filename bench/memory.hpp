#pragma once

#include <string_view>

namespace knoll::bench {

/// Of this process: `VmRSS:` for now, or `VmHWM:` for the peak.
double megabytes(std::string_view key);
void forget_peak_memory();

}  // namespace knoll::bench
