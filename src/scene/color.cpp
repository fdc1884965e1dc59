#include "scene/color.hpp"

#include <array>

#include "base/exact.hpp"

namespace knoll {
namespace {

double decode(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : exact_pow((encoded + 0.055) / 1.055, 2.4);
}

/// The linear values of the sRGB codes 0, 0.5, 1, ... 255. Even entries decode the bytes, and odd entries are the
/// thresholds between neighbouring bytes.
const std::array<float, 511>& half_steps() {
  static const std::array<float, 511> table = [] {
    std::array<float, 511> values{};
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = static_cast<float>(decode(static_cast<double>(i) / 510));
    return values;
  }();
  return table;
}

}  // namespace

Vec3 to_linear(const Color& color) { return DVec3(decode(color.red), decode(color.green), decode(color.blue)); }

float to_linear(std::uint8_t encoded) { return half_steps()[std::size_t{2} * encoded]; }

std::uint8_t to_srgb(float linear) {
  const std::array<float, 511>& table = half_steps();
  std::size_t byte = 0;
  // A binary search of the thresholds finds the nearest byte without calling `pow`.
  for (std::size_t bit = 128; bit > 0; bit /= 2) byte += linear >= table[2 * (byte + bit) - 1] ? bit : 0;
  return static_cast<std::uint8_t>(byte);
}

}  // namespace knoll
