#pragma once

// The guarantees, which are checked after the last stage and restored with as few changes as can be.

#include "cells/stages.hpp"

namespace knoll::cells {

/// A marked cell that a guarantee had to change.
struct Clash {
  Coord cell;
  std::string goal;  ///< What was out of reach.
};

/// A tile whose exits, glade and start a unit can walk between, and whose resources it can cut its way to.
struct Linked {
  Bytes cells;
  Bytes resources;  ///< 0, or a resource's number from 1.
  Bytes reached;    ///< 1 where cutting leads from its exits without leaving the tile.
  Coord hub;        ///< An open cell in its glade, if it has one.
  std::optional<Clash> clash;
};

/// Repairs a tile that is its own origin, and lays its deposits. `bits` are its sketch's.
Linked link(const Design& design, Coord tile, const Plan& plan, Bytes grown, const Bytes& bits, const Marks& all_marks);

/// Makes unbreakable whatever nobody can get to, but for marks. The first two grids have a tile in the middle and its
/// eight neighbours around it. A cell stays if a way no longer than a tile leads to one that is `reached`. That holds
/// for each cell on the way too, in whichever tile it lies, so all that stays is joined.
Bytes without_pockets(const Bytes& cells, const Bytes& reached, const Bytes& marks);

}  // namespace knoll::cells
