#include "base/simd.hpp"

#include <fmt/core.h>
#include <hwy/targets.h>

#include <array>

namespace knoll {
namespace {

struct InstructionSet {
  std::string_view name;
  std::int64_t target;  ///< Highway's bit; lower is better.
};

constexpr std::array<InstructionSet, 7> instruction_sets{{{"avx512", HWY_AVX3},
                                                          {"avx3", HWY_AVX3},
                                                          {"avx2", HWY_AVX2},
                                                          {"sse4", HWY_SSE4},
                                                          {"ssse3", HWY_SSSE3},
                                                          {"neon", HWY_NEON},
                                                          {"scalar", HWY_EMU128}}};

}  // namespace

std::vector<std::string> simd_available() {
  std::int64_t usable = HWY_SUPPORTED_TARGETS & HWY_TARGETS;
  std::vector<std::string> names;
  for (const InstructionSet& set : instruction_sets) {
    if ((usable & set.target) != 0) names.emplace_back(set.name);
    usable &= ~set.target;
  }
  if ((usable & HWY_SCALAR) != 0) names.emplace_back("scalar");
  return names;
}

std::string simd_in_use() { return simd_available().front(); }

Status cap_simd(std::string_view name) {
  std::vector<std::string> names;
  std::int64_t better = name.empty() ? 0 : -1;
  for (const InstructionSet& set : instruction_sets) {
    names.emplace_back(set.name);
    if (set.name == lower_case(name)) better = set.target - 1;
  }
  if (better < 0) return failure(fmt::format("unknown instruction set '{}'", name), suggest(name, names));
#ifndef HWY_COMPILE_ONLY_STATIC
  hwy::DisableTargets(better);
#endif
  return {};
}

}  // namespace knoll
