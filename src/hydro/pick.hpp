#pragma once

#include <bit>
#include <cstdint>

namespace knoll {

/// Chooses without a branch, which would keep a loop from being vectorised, or often be mispredicted.
inline float pick(bool condition, float chosen, float otherwise) {
  const std::uint32_t mask = 0U - static_cast<std::uint32_t>(condition);
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(chosen) & mask) |
                              (std::bit_cast<std::uint32_t>(otherwise) & ~mask));
}

}  // namespace knoll
