#pragma once

#include "cells/maze.hpp"

namespace knoll::cells {

/// A tile's metadata, and the shapes that are drawn from it. Places are in cells from its north-western corner.
/// Shapes reach into the neighbouring tiles, which draw them too.
struct Plan {
  const Type* type = nullptr;
  std::array<std::optional<std::int64_t>, 4> exits = {};  ///< For each of `steps`; see Maze::exit.
  DVec2 hub{0};                                           ///< Where its paths meet.
  std::vector<Line> walls = {};                           ///< A shared wall belongs to the southern or eastern tile.
  std::vector<Line> paths = {};
  std::vector<Line> spurs = {};
  std::vector<Line> glade = {};
};

Plan plan_of(const Design& design, const Maze& maze, Coord tile);

/// The cells of an exit that lie in its tile.
Box cells_of_exit(const Design& design, std::size_t side, std::int64_t first);

}  // namespace knoll::cells
