#pragma once

// The six stages. The first four look at one cell at a time, and the automata a fixed distance, so tiles have no joins.

#include "cells/plan.hpp"

namespace knoll::cells {

/// The bits of a cell in a sketch.
namespace sketched {
constexpr std::array<std::uint8_t, 4> filled_after{1, 2, 4, 8};  ///< Each of the first four stages.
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

/// How many cells around one decide what the automata make of it.
std::int64_t apron_of(const Design& design);

/// The last two stages, from the bits of sketches. The result lacks their apron.
Bytes grow(const Design& design, const Bytes& bits);

}  // namespace knoll::cells
