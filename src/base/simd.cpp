#include "base/simd.hpp"

#include <fmt/format.h>

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace knoll::HWY_NAMESPACE {
namespace {

std::int64_t own_target() { return HWY_TARGET; }

}  // namespace
}  // namespace knoll::HWY_NAMESPACE

#if HWY_ONCE
namespace knoll {
namespace {

HWY_EXPORT(own_target);

struct InstructionSet {
  std::string_view name;
  std::int64_t targets;  ///< Highway's bits; lower is better.
};

constexpr std::array<InstructionSet, 5> instruction_sets{{{"avx512", HWY_AVX3},
                                                          {"avx2", HWY_AVX2},
                                                          {"sse4", HWY_SSE4},
                                                          {"neon", HWY_NEON},
                                                          {"scalar", HWY_EMU128 | HWY_SCALAR}}};

/// The supported targets are queried only once, because in Highway 1.0.3 the query also undoes `cap_simd`.
std::int64_t usable_targets() {
  static const std::int64_t supported = HWY_SUPPORTED_TARGETS;
  return supported & HWY_TARGETS;
}

std::vector<std::string> names_of(std::int64_t targets) {
  std::vector<std::string> names;
  for (const InstructionSet& set : instruction_sets) {
    if ((targets & set.targets) != 0) names.emplace_back(set.name);
  }
  return names;
}

}  // namespace

std::vector<std::string> simd_available() { return names_of(usable_targets()); }

std::string simd_in_use() {
  const std::vector<std::string> names = names_of(HWY_DYNAMIC_DISPATCH(own_target)());
  return names.empty() ? "other" : names.front();
}

Status cap_simd(std::string_view name) {
  std::int64_t allowed = name.empty() ? -1 : 0;
  for (const InstructionSet& set : instruction_sets) {
    // `bits | -bits` sets every bit from the lowest set bit upward, which selects this target and all the worse ones.
    if (set.name == lower_case(name)) allowed = set.targets | -set.targets;
  }
  if (allowed == 0) return failure(fmt::format("unknown instruction set '{}'", name), suggest(name, names_of(-1)));
#ifndef HWY_COMPILE_ONLY_STATIC
  hwy::GetChosenTarget().Update(usable_targets() & allowed);
#endif
  return {};
}

}  // namespace knoll
#endif
