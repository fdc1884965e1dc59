#pragma once

#include <vector>

#include "field/field.hpp"
#include "field/noise/lattice.hpp"

namespace knoll {

struct CratersPlan {
  /// Craters of about one size, at most one to a cell.
  struct Size {
    Lattice lattice;
    float curvature;  ///< The cell size over the planet's radius; 0 if there is no planet.
    float depth;      ///< Metres, for a crater whose radius is one cell.
    float floor;
    float reach;  ///< In a volume, how far from the surface it has any effect.
  };

  Space space;
  std::vector<Size> sizes;
  float density;
  float rim;
  float age;
};

}  // namespace knoll
