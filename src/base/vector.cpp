#include "base/vector.hpp"

#include "base/exact.hpp"

namespace knoll {

DVec3 direction_at(double longitude, double latitude) {
  const double across = cos_degrees(latitude);
  return DVec3(across * sin_degrees(longitude), sin_degrees(latitude), across * cos_degrees(longitude)) + 0.0;
}

}  // namespace knoll
