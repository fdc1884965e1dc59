#include "base/exact.hpp"

#include <algorithm>
#include <array>

namespace knoll {
namespace {

/// Taylor series of the sine (`first_power` 1) or cosine (0), for at most an eighth of a turn.
double series(double degrees, std::size_t first_power) {
  static constexpr std::array<double, 18> factors = [] {
    std::array<double, 18> table{};
    for (std::size_t power = 2; power < table.size(); ++power)
      table[power] = 1 / static_cast<double>(power * (power - 1));
    return table;
  }();
  const double x = degrees * (pi / 180);
  double sum = 1;
  for (std::size_t power = first_power + 16; power > first_power; power -= 2) sum = 1 - sum * (x * x * factors[power]);
  return first_power == 1 ? x * sum : sum;
}

/// The sine of `angle` degrees plus `extra_quarters` right angles. Adding 0.0 at the end turns -0 into +0.
double sine_after_quarters(double angle, std::int64_t extra_quarters) {
  const double quarters = std::floor(angle / 90 + 0.5);
  const double rest = angle - quarters * 90;
  const std::int64_t quadrant = static_cast<std::int64_t>(quarters) + extra_quarters;
  const double value = series(rest, (quadrant & 1) == 0 ? 1 : 0);
  return ((quadrant & 2) == 0 ? value : -value) + 0.0;
}

/// Sum of x^(2k+1) * sign^k / (2k+1): the arctangent for sign -1, the area tangent for +1. Needs |x| < 0.21.
double odd_series(double x, double sign) {
  double sum = 0;
  for (int power = 23; power > 0; power -= 2) sum = 1.0 / power + sum * sign * x * x;
  return sum * x;
}

}  // namespace

double sin_degrees(double angle) { return sine_after_quarters(angle, 0); }
double cos_degrees(double angle) { return sine_after_quarters(angle, 1); }

double atan2_degrees(double y, double x) {
  const double across = std::fabs(y);
  const double along = std::fabs(x);
  if (across == 0 && along == 0) return 0;
  double tangent = std::min(across, along) / std::max(across, along);
  // Halving the angle twice brings its tangent into the range in which the series converges quickly.
  for (int halving = 0; halving < 2; ++halving) tangent /= 1 + std::sqrt(1 + tangent * tangent);
  double angle = odd_series(tangent, -1) * (4 * 180 / pi);
  if (across > along) angle = 90 - angle;
  if (x < 0) angle = 180 - angle;
  return y < 0 ? -angle : angle;
}

double exact_exp2(double power) {
  const double bounded = std::clamp(power, -1000.0, 1000.0);
  const double whole = std::floor(bounded + 0.5);
  const double x = (bounded - whole) * std::numbers::ln2;
  double sum = 1;
  for (int term = 13; term > 0; --term) sum = 1 + sum * x / term;
  return std::ldexp(sum, static_cast<int>(whole));
}

double exact_log2(double value) {
  int exponent = 0;
  double mantissa = std::frexp(value, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  return exponent + odd_series((mantissa - 1) / (mantissa + 1), 1) * (2 / std::numbers::ln2);
}

}  // namespace knoll
