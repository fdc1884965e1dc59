#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"

namespace knoll {

/// The instruction set that fields run on: "avx512", "avx2", "sse4", "neon" or "scalar".
std::string simd_in_use();

/// The instruction sets that both this build and this processor support, best first.
std::vector<std::string> simd_available();

/// Uses nothing better than the named instruction set, in the whole process; an empty name lifts the cap.
/// Results stay the same. No other thread may be generating.
Status cap_simd(std::string_view name);

}  // namespace knoll
