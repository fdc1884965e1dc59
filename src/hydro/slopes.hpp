#pragma once

// What the passes of erosion on one tile of endless land, or of a planet, work on.

#include <array>

#include "hydro/drainage.hpp"

namespace knoll::slope_passes {

/// The nodes along a side of a tile, with its apron.
constexpr std::size_t work_width = 85;
constexpr std::size_t work_nodes = work_width * work_width;
/// The nodes that have all their neighbours, and those at the ends of the rows between.
constexpr std::size_t first_inner = work_width + 1;
constexpr std::size_t end_inner = work_nodes - first_inner;

/// The share of a node's uplift that comes from its own depth below the stack. The rest is that of the land around it.
constexpr float own_share = 0.4F;

using Values = std::array<float, work_nodes>;

constexpr std::size_t step_to(std::size_t way) {
  return static_cast<std::size_t>(neighbour_rows[way] * static_cast<std::ptrdiff_t>(work_width) +
                                  neighbour_columns[way]);
}

/// The arrays are members of one struct so that a compiler knows that they do not overlap, and vectorises the passes.
struct Slopes {
  struct State {
    Values height;
    Values drained;
    Values way;  ///< The neighbour that a node drains to, or -1.
  };
  std::array<State, 2> states;
  std::array<Values, 8> weights;
  std::array<Values, 4> runs;  ///< The other four are those of the neighbours.
  Values stack;
  Values floor;
  Values uplift;
  Values steepness;
  Values talus;      ///< The greatest rise over one cell.
  Values hillslope;  ///< The catchment below which creep, and not water, shapes a slope.
  Values creep;
  Values is_free;
};

/// Runs the passes. They start from `states[0]`, and leave their result there.
void erode(Slopes& slopes);

}  // namespace knoll::slope_passes
