#pragma once

// Which sides of tiles have exits, and where. Both tiles ask about the same side, so their exits line up.

#include "cells/marks.hpp"

namespace knoll::cells {

/// A bounded map is one random spanning tree (Kruskal's algorithm). An endless one has a tree in each block of tiles
/// and a door in each side of a block, so any two tiles are joined through the blocks between them.
class Maze {
 public:
  /// The design and the marks must outlive the maze.
  Maze(const Design& design, const Marks& marks);

  /// Where the exit starts on the side of `tile` that `step` leads through, in cells east or south along that side.
  /// Empty if the side has no exit. `step` is one of `steps`.
  [[nodiscard]] std::optional<std::int64_t> exit(Coord tile, Coord step) const;

  static constexpr std::int64_t block_side = 6;

 private:
  /// The east or south side of a tile.
  struct Edge {
    Coord tile;
    Coord step;

    [[nodiscard]] Coord knot() const { return knot_of(tile, step); }
    [[nodiscard]] std::uint8_t bit() const { return step.x > 0 ? 1 : 2; }
  };
  struct Gate {
    std::int64_t first;
    bool is_blocked;  ///< Whether marks block every possible position of the exit.
  };

  [[nodiscard]] Gate gate_in(const Edge& edge) const;
  /// Edges are opened from the lowest rank up.
  [[nodiscard]] std::uint64_t rank_of(const Edge& edge) const;
  /// For each tile, the bits of its edges that have exits.
  [[nodiscard]] Bytes span(const Box& block) const;

  const Design& design_;
  const Marks& marks_;
  Bytes whole_;
  Memo<Coord, Bytes> blocks_;
};

}  // namespace knoll::cells
