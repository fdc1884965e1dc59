#pragma once

// The six stages that make a tile's cells: fill, paths, glade, marks, and the automata `smooth` and `harden`. The first
// four decide each cell alone and the automata look a fixed distance, so no joins show between tiles.

#include "cells/plan.hpp"

namespace knoll::cells {

/// The bits of a cell in a sketch.
namespace sketched {
constexpr std::array<std::uint8_t, 4> filled_after{1, 2, 4, 8};  ///< Filled after stage 1, 2, 3 and 4.
constexpr std::uint8_t held_open = 16;
constexpr std::uint8_t held_filled = 32;
constexpr std::uint8_t held_breakable = 64;
constexpr std::uint8_t held_unbreakable = 128;  ///< The core of a wall, or a mark.
constexpr std::uint8_t beyond_map = 15 | held_filled | held_unbreakable;
}  // namespace sketched

/// A tile after the first four stages.
struct Sketch {
  Bytes bits;
  Bytes trails;  ///< 255 on the middle line of a path to an exit, fading to 0.
};

/// The plans of a tile and its neighbours, row by row. Those beyond the map are null.
using Plans = std::array<std::shared_ptr<const Plan>, 9>;

/// `marks` may be empty.
Sketch sketch_of(const Design& design, Coord tile, const Plans& plans, const Bytes& marks);

/// The width in cells of the apron that the automata need: no cell further away can affect a cell's result.
std::int64_t apron_of(const Design& design);

/// Runs the two automata on the bits of sketches. The result is smaller than `bits` by the apron on every side.
Bytes grow(const Design& design, const Bytes& bits);

}  // namespace knoll::cells
