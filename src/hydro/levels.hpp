#pragma once

// A map at several resolutions. Each level keeps every other sample of the one below, and always the last.

#include <bit>

#include "field/raster.hpp"
#include "field/whole_map.hpp"

namespace knoll {

/// The stride between the samples of a map's draft: the least power of two that leaves at most 300 samples a side.
std::size_t draft_stride(std::size_t width, std::size_t rows);

/// Every `stride`th sample of a map along each axis, and always the last.
Grid<float> thinned(const Grid<float>& map, std::size_t stride);

/// `base` to the power `exponent` within 6%, from the bits of a float. The base is positive.
inline float rough_pow(float base, float exponent) {
  constexpr std::int32_t one = 0x3F800000;
  return std::bit_cast<float>(
      static_cast<std::int32_t>(static_cast<float>(std::bit_cast<std::int32_t>(base) - one) * exponent) + one);
}

/// The base-2 logarithm of a positive value to within 0.09, from the bits of a float.
inline float rough_log2(float value) { return static_cast<float>(std::bit_cast<std::int32_t>(value)) * 0x1p-23F - 127; }

}  // namespace knoll
