#pragma once

#include "cells/plan.hpp"

namespace knoll::cells {

/// What is known of a repaired tile.
struct Prospect {
  const Bytes& cells;
  const Bytes& marks;  ///< May be empty.
  Bytes walked;        ///< 1 where a unit can walk.
  Bytes cut;           ///< 1 where it can get by cutting.
};

/// Puts resources into breakable cells that a unit can get to. Each deposit begins beside its ways, near the glade.
void lay_deposits(const Design& design, Coord tile, const Plan& plan, const Prospect& prospect, Bytes& resources);

}  // namespace knoll::cells
