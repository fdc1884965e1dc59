#include "scene/void_markers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace knoll {

Range extremes_of(const Grid<float>& numbers) {
  float low = std::numeric_limits<float>::max();
  float high = -low;
  for (const float number : numbers.values) {
    if (number < low) low = number;
    if (number > high) high = number;
  }
  return {low, high};
}

void void_markers(Grid<float>& heights, double scale, double offset) {
  static constexpr std::array usual{-999.0, -9999.0, -10'000.0, -32767.0, -32768.0, -99'999.0, -999'999.0,
                                    9999.0, 32767.0, 32768.0,   65535.0,  99'999.0, 999'999.0};
  const auto is_marker = [&](double height, double gap, double relief) {
    const auto was_stored = [&](double marker) { return static_cast<float>(offset + scale * marker) == height; };
    // No planet has ground 30 km from its datum.
    return std::ranges::any_of(usual, was_stored) ? gap > 500
                                                  : std::fabs(height) > 30'000 && relief > 0 && gap > 10 * relief;
  };
  // A mosaic may have several markers, such as -32767 and -9999.
  for (int round = 0; round < 3; ++round) {
    const Range all = extremes_of(heights);
    Range rest{all.high, all.low};
    for (const float height : heights.values) {
      if (height > all.low && height < rest.low) rest.low = height;
      if (height < all.high && height > rest.high) rest.high = height;
    }
    const bool is_low = is_marker(all.low, rest.low - all.low, all.high - rest.low);
    if (all.width() <= 0 || (!is_low && !is_marker(all.high, all.high - rest.high, rest.high - all.low))) return;
    std::ranges::replace(heights.values, static_cast<float>(is_low ? all.low : all.high),
                         std::numeric_limits<float>::quiet_NaN());
  }
}

}  // namespace knoll
