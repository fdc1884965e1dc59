#pragma once

#include "field/field.hpp"
#include "field/lattice.hpp"

namespace knoll {

struct DunesPlan {
  Space space;
  Lattice lattice;
  float northward;  ///< Dunes to a cell, along each part of the wind.
  float eastward;
  float lee;
};

}  // namespace knoll
