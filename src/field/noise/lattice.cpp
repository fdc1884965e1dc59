#include "field/noise/lattice.hpp"

#include <cmath>

namespace knoll {

Lattice Lattice::seeded(Random seed, const std::array<double, 3>& frequency, const std::array<double, 3>& offset) {
  Lattice lattice{.frequency = frequency};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double shift = offset[axis] * frequency[axis] + seed.with(axis).share() * period;
    lattice.addend[axis] = 3 * period + (shift - std::floor(shift / period + 0.5) * period);
  }
  return lattice;
}

}  // namespace knoll
