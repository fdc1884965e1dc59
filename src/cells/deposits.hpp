#pragma once

#include "cells/plan.hpp"

namespace knoll::cells {

/// What is known of a repaired tile.
struct DepositInputs {
  const Bytes& cells;
  const Bytes& marks;  ///< May be empty.
  Bytes walked;        ///< 1 where a unit can walk.
  Bytes cut;           ///< 1 where a unit can get by cutting through breakable cells.
};

/// Puts resources into breakable cells that a unit can get to. A deposit preferably starts beside walkable ground, near
/// the hub and away from earlier deposits.
void lay_deposits(const Design& design, Coord tile, const Plan& plan, const DepositInputs& inputs, Bytes& resources);

}  // namespace knoll::cells
