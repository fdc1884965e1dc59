#pragma once

// Checks a tile's connectivity after the last stage, and restores it with as few changes as possible.

#include "cells/stages.hpp"

namespace knoll::cells {

/// A cell that the designer's marks forced, but that the repair had to change to keep the tile connected.
struct MarkConflict {
  Coord cell;
  std::string goal;  ///< What was out of reach.
};

/// A tile whose exits, glade and start a unit can walk between, and whose resources it can cut its way to.
struct RepairedTile {
  Bytes cells;
  Bytes resources;  ///< 0, or a resource's number from 1.
  Bytes reached;    ///< 1 where a path of open or breakable cells within the tile leads from its exits.
  Coord hub;        ///< An open cell in its glade, if it has one.
  std::optional<MarkConflict> conflict;
};

/// Repairs a tile and lays its deposits. The tile must be its own origin under the map's symmetry. `grown` holds its
/// cells after the automata, and `bits` the bits of its sketch.
RepairedTile repair_tile(const Design& design, Coord tile, const Plan& plan, Bytes grown, const Bytes& bits,
                         const Marks& all_marks);

/// Returns a tile's cells with every unreachable pocket made unbreakable, except where `marks` force the cells. `cells`
/// and `reached` cover 3 by 3 tiles, with this tile in the middle. A cell is kept if a path no longer than a tile's
/// side leads from it to a `reached` cell. Every cell on that path passes the same test, in whichever tile it lies, so
/// all the cells that are kept are connected.
Bytes without_pockets(const Bytes& cells, const Bytes& reached, const Bytes& marks);

}  // namespace knoll::cells
