#pragma once

// The ways in which a map for several players repeats itself.

#include <optional>
#include <span>
#include <vector>

#include "base/hash.hpp"
#include "cells/cell.hpp"

namespace knoll::cells {

/// A rotation or reflection: the axes are swapped, and then reversed.
struct Turn {
  bool swaps = false;
  bool flips_x = false;
  bool flips_y = false;

  /// For places that run from 0 to `last`.
  template <class Place>
  [[nodiscard]] Place operator()(Place place, const Place& last) const {
    if (swaps) place = {place.y, place.x};
    return {flips_x ? last.x - place.x : place.x, flips_y ? last.y - place.y : place.y};
  }
  /// Of a square grid.
  [[nodiscard]] Bytes operator()(const Bytes& grid) const;
};

/// A place on the lattice of quarter tiles, where tiles have their corners, middles and the middles of their sides.
constexpr Coord knot_of(Coord tile, Coord toward = {}) { return tile * 4 + Coord{2, 2} + toward * 2; }

class Symmetry {
 public:
  /// An endless map has no `tiles`, and like any map for fewer than two players no symmetry.
  Symmetry(std::optional<Coord> tiles, int players, bool is_mirrored);

  /// The least of the places that repeat one, and the turns that take it there. With several, it repeats itself.
  struct Origin {
    Coord place;
    std::vector<Turn> turns;
  };

  /// One for each player. The first changes nothing.
  [[nodiscard]] std::span<const Turn> turns() const { return turns_; }
  /// On a grid with so many squares along a tile.
  [[nodiscard]] Coord image(const Turn& turn, Coord square, std::int64_t per_tile) const {
    return turn(square, tiles_ * per_tile - Coord{1, 1});
  }
  [[nodiscard]] Coord knot_image(const Turn& turn, Coord knot) const { return turn(knot, tiles_ * 4); }
  [[nodiscard]] Origin origin_of_knot(Coord knot) const;
  [[nodiscard]] Origin origin_of_tile(Coord tile) const;

  /// The same for all knots that repeat each other.
  [[nodiscard]] Random random_at(Coord knot, Random seed) const;
  /// A random vector within the square from -1 to 1, which turns as its knot does. So on a mirror it runs along it.
  [[nodiscard]] DVec2 shift_at(Coord knot, Random seed) const;

 private:
  Coord tiles_;
  std::vector<Turn> turns_;
};

/// Makes a square grid repeat under some turns. Each cell becomes `pick` of two at a time of those that it repeats.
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
