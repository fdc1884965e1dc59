#pragma once

// The ways in which a map for several players repeats itself.

#include <optional>
#include <span>
#include <vector>

#include "base/hash.hpp"
#include "cells/cell.hpp"

namespace knoll::cells {

/// A rotation or reflection of the map. The axes are first swapped, if `swaps` is set, and then each may be flipped.
struct Turn {
  bool swaps = false;
  bool flips_x = false;
  bool flips_y = false;

  /// Transforms a position whose coordinates run from 0 to `last`.
  template <class Place>
  [[nodiscard]] Place operator()(Place place, const Place& last) const {
    if (swaps) place = {place.y, place.x};
    return {flips_x ? last.x - place.x : place.x, flips_y ? last.y - place.y : place.y};
  }
  /// A transformed copy of a square grid.
  [[nodiscard]] Bytes operator()(const Bytes& grid) const;
};

/// A knot is a point on the lattice of quarter tiles. This returns the knot in the middle of a tile or, with `toward`,
/// in the middle of one of its sides or at a corner.
constexpr Coord knot_of(Coord tile, Coord toward = {}) { return tile * 4 + Coord{2, 2} + toward * 2; }

class Symmetry {
 public:
  /// `tiles` is the size of a bounded map. An endless map, or one for fewer than two players, has no symmetry.
  Symmetry(std::optional<Coord> tiles, int players, bool is_mirrored);

  /// The canonical copy of a position: the least of its symmetric images, and the turns that map that image onto the
  /// position. There are several turns if the position lies on a mirror line or at the centre of rotation.
  struct Origin {
    Coord place;
    std::vector<Turn> turns;
  };

  /// One turn for each player. The first is the identity.
  [[nodiscard]] std::span<const Turn> turns() const { return turns_; }
  /// Where a turn takes a square of a grid over the whole map, with `per_tile` squares along each tile.
  [[nodiscard]] Coord image(const Turn& turn, Coord square, std::int64_t per_tile) const {
    return turn(square, tiles_ * per_tile - Coord{1, 1});
  }
  [[nodiscard]] Coord knot_image(const Turn& turn, Coord knot) const { return turn(knot, tiles_ * 4); }
  [[nodiscard]] Origin origin_of_knot(Coord knot) const;
  [[nodiscard]] Origin origin_of_tile(Coord tile) const;

  /// A random stream that is the same for a knot and all its symmetric images.
  [[nodiscard]] Random random_at(Coord knot, Random seed) const;
  /// A random vector with components from -1 to 1. The vector of a knot's image is the image of the knot's vector, so
  /// on a mirror line it points along the line.
  [[nodiscard]] DVec2 shift_at(Coord knot, Random seed) const;

 private:
  Coord tiles_;
  std::vector<Turn> turns_;
};

/// Makes a square grid symmetric under some turns. A cell and its images all get one value, which is found by reducing
/// their values with the binary function `pick`.
template <class Pick>
void fold(Bytes& grid, std::span<const Turn> turns, const Pick& pick) {
  if (turns.size() < 2) return;
  const Coord last = box_of(grid).end - Coord{1, 1};
  box_of(grid).for_each([&](Coord cell) {
    std::uint8_t value = at(grid, cell);
    for (const Turn& turn : turns) value = pick(value, at(grid, turn(cell, last)));
    for (const Turn& turn : turns) at(grid, turn(cell, last)) = value;
  });
}

}  // namespace knoll::cells
