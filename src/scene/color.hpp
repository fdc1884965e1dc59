#pragma once

#include <cstdint>

#include "base/values.hpp"
#include "base/vector.hpp"

namespace knoll {

/// Conversions between sRGB and linear light.
Vec3 to_linear(const Color& color);
float to_linear(std::uint8_t encoded);
std::uint8_t to_srgb(float linear);

}  // namespace knoll
