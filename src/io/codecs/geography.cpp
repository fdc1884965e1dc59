#include "io/codecs/geography.hpp"

#include "base/exact.hpp"

namespace knoll {

DVec2 metres_of_degrees(const DVec2& degrees, double latitude, const Ellipsoid& planet) {
  const auto [equator_radius, eccentricity_squared] = planet;
  const double sine = sin_degrees(latitude);
  const double squash = 1 - eccentricity_squared * sine * sine;
  const double prime_vertical = equator_radius / std::sqrt(squash);
  const double meridian = prime_vertical * (1 - eccentricity_squared) / squash;
  return DVec2(prime_vertical * cos_degrees(latitude), meridian) * degrees * (pi / 180);
}

double mercator_scale(double northing) {
  const double growth = exact_exp2(northing / Ellipsoid{}.equator_radius * std::numbers::log2e);
  return 2 / (growth + 1 / growth);
}

}  // namespace knoll
