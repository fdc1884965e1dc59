#pragma once

#include "field/field.hpp"
#include "field/noise/lattice.hpp"

namespace knoll {

struct DunesPlan {
  Space space;
  Lattice lattice;
  float northward;  ///< The wave vector, in dunes for each lattice cell, with `eastward`.
  float eastward;
  float lee;
};

}  // namespace knoll
