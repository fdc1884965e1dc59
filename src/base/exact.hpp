#pragma once

// Maths that gives the same bits on every machine: only +, -, *, /, sqrt and floor, in a fixed order.

#include <cmath>
#include <cstdint>
#include <numbers>

namespace knoll {

constexpr double pi = std::numbers::pi;

/// Good to about 1e-15. Angles are in degrees, so that right angles are exact.
double sin_degrees(double angle);
double cos_degrees(double angle);
double atan2_degrees(double y, double x);

/// Good to 2e-6 degrees, and quick (Abramowitz and Stegun 4.4.46).
inline double acos_degrees(double cosine) {
  const double x = std::fabs(cosine) < 1 ? std::fabs(cosine) : 1;
  const double tail = 0.0308918810 + x * (-0.0170881256 + x * (0.0066700901 + x * -0.0012624911));
  const double series = 1.5707963050 + x * (-0.2145988016 + x * (0.0889789874 + x * (-0.0501743046 + x * tail)));
  const double angle = std::sqrt(1 - x) * series * (180 / pi);
  return cosine < 0 ? 180 - angle : angle;
}

/// Good to about 1e-14 of the result. `exact_log2` needs a positive argument.
double exact_exp2(double power);
double exact_log2(double value);
inline double exact_pow(double base, double power) { return base > 0 ? exact_exp2(power * exact_log2(base)) : 0; }

/// Clamps to the range from 0 to 1. NaN becomes 0.
template <class T>
constexpr T saturate(T value) {
  const T above_zero = value > T{0} ? value : T{0};
  return above_zero < T{1} ? above_zero : T{1};
}

/// Interpolates linearly. It is an object, because a function of this name would lose to `glm::mix` for vectors
/// wherever that happens to be included, and GLM rounds differently.
inline constexpr auto mix = []<class T, class Share>(T from, T to, Share share) -> T {
  return from + (to - from) * share;
};

/// Rises smoothly from 0 to 1 as `share` does, and stays level outside.
template <class T>
constexpr T ease(T share) {
  const T t = saturate(share);
  return t * t * (T{3} - T{2} * t);
}

template <class T>
constexpr T smoothstep(T from, T to, T value) {
  return ease((value - from) / (to - from));
}

/// Rounds down, also for negative numbers. The divisor is positive.
constexpr std::int64_t floor_div(std::int64_t value, std::int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

inline std::int64_t floor_to_int(double value) { return static_cast<std::int64_t>(std::floor(value)); }
inline std::int64_t round_to_int(double value) { return floor_to_int(value + 0.5); }

/// Maps 0..1 to 0..255, rounding to the nearest byte.
constexpr std::uint8_t to_byte(float share) {
  return static_cast<std::uint8_t>(static_cast<int>(saturate(share) * 510.0F + 1.0F) / 2);
}

}  // namespace knoll
