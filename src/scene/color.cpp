#include "scene/color.hpp"

#include <array>

#include "base/exact.hpp"

namespace knoll {
namespace {

double decode(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : exact_pow((encoded + 0.055) / 1.055, 2.4);
}

/// What bytes are in linear light, and the way back without calling `pow`.
struct SrgbTables {
  /// So many equal steps from 0 to 1 are each too short to hold two thresholds.
  static constexpr std::size_t steps = 4096;

  SrgbTables();

  std::array<float, 256> linear{};
  std::array<float, 256> thresholds{};  ///< From each byte to the next.
  std::array<std::uint8_t, steps + 1> at_steps{};
};

SrgbTables::SrgbTables() {
  for (std::size_t i = 0; i < 256; ++i) {
    linear[i] = static_cast<float>(decode(static_cast<double>(2 * i) / 510));
    thresholds[i] = static_cast<float>(decode(static_cast<double>(2 * i + 1) / 510));
  }
  std::uint8_t byte = 0;
  for (std::size_t step = 0; step <= steps; ++step) {
    if (static_cast<float>(step) / steps >= thresholds[byte]) ++byte;
    at_steps[step] = byte;
  }
}

const SrgbTables& srgb_tables() {
  static const SrgbTables tables;
  return tables;
}

}  // namespace

Vec3 to_linear(const Color& color) { return DVec3(decode(color.red), decode(color.green), decode(color.blue)); }

float to_linear(std::uint8_t encoded) { return srgb_tables().linear[encoded]; }

std::uint8_t to_srgb(float linear) {
  const SrgbTables& tables = srgb_tables();
  linear = saturate(linear);
  const std::uint8_t below = tables.at_steps[static_cast<std::uint32_t>(linear * SrgbTables::steps)];
  return static_cast<std::uint8_t>(below + (linear >= tables.thresholds[below] ? 1 : 0));
}

}  // namespace knoll
