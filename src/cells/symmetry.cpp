#include "cells/symmetry.hpp"

#include "base/assert.hpp"

namespace knoll::cells {

Bytes Turn::operator()(const Bytes& grid) const {
  KNOLL_ASSERT(!swaps || grid.width == grid.rows);
  Bytes turned = grid;
  const Coord last = box_of(grid).end - Coord{1, 1};
  box_of(grid).for_each([&](Coord cell) { at(turned, (*this)(cell, last)) = at(grid, cell); });
  return turned;
}

Symmetry::Symmetry(std::optional<Coord> tiles, int players, bool is_mirrored)
    : tiles_(tiles.value_or(Coord{})), turns_(1) {
  if (!tiles || players < 2) return;
  if (players == 2) {
    turns_ = {{}, {false, true, !is_mirrored}};
  } else {
    turns_ = {{}, {!is_mirrored, true, false}, {false, true, true}, {!is_mirrored, false, true}};
  }
}

Symmetry::Origin Symmetry::origin_of_knot(Coord knot) const {
  Origin origin{knot, {}};
  for (const Turn& turn : turns_) origin.place = std::min(origin.place, knot_image(turn, knot));
  std::ranges::copy_if(turns_, std::back_inserter(origin.turns),
                       [&](const Turn& turn) { return knot_image(turn, origin.place) == knot; });
  return origin;
}

Symmetry::Origin Symmetry::origin_of_tile(Coord tile) const {
  Origin origin = origin_of_knot(knot_of(tile));
  origin.place = origin.place / 4;
  return origin;
}

Random Symmetry::random_at(Coord knot, Random seed) const {
  Coord least = knot;
  for (const Turn& turn : turns_) least = std::min(least, knot_image(turn, knot));
  return seed.with(least.x).with(least.y);
}

DVec2 Symmetry::shift_at(Coord knot, Random seed) const {
  const Random random = random_at(knot, seed);
  // Integers sum exactly in any order. They are odd, so a component is 0 only where the symmetry cancels it.
  constexpr std::int64_t most = 1 << 20;
  const auto odd = [&](int axis) { return static_cast<std::int64_t>(random.with(axis).bits % most) * 2 + 1 - most; };
  const Origin origin = origin_of_knot(knot);
  Coord sum;
  for (const Turn& turn : origin.turns) sum = sum + turn(Coord{odd(0), odd(1)}, Coord{});
  return to_vector(sum) / static_cast<double>(origin.turns.size() * most);
}

}  // namespace knoll::cells
