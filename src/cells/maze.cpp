#include "cells/maze.hpp"

#include <numeric>

#include "base/assert.hpp"
#include "cells/wall_line.hpp"

namespace knoll::cells {
namespace {

constexpr std::uint64_t blocked_rank = std::uint64_t{1} << 63U;

/// A union-find structure over the tiles of a block.
class TileUnionFind {
 public:
  explicit TileUnionFind(const Box& block) : corner_(block.first), parents_(grid_for<std::uint32_t>(block)) {
    std::iota(parents_.values.begin(), parents_.values.end(), 0);
  }

  std::uint32_t root_of(Coord tile) {
    std::vector<std::uint32_t>& parents = parents_.values;
    std::uint32_t member = at(parents_, tile - corner_);
    while (parents[member] != member) member = parents[member] = parents[parents[member]];
    return member;
  }

  void join(Coord one, Coord other) {
    const std::uint32_t root = root_of(one);
    parents_.values[root_of(other)] = root;
  }

 private:
  Coord corner_;
  Grid<std::uint32_t> parents_;
};

}  // namespace

Maze::Maze(const Design& design, const Marks& marks) : design_(design), marks_(marks) {
  if (design.tiles) whole_ = span({{}, *design.tiles});
}

Maze::Gate Maze::gate_in(const Edge& edge) const {
  const std::int64_t middle = (design_.side - design_.gate) / 2;
  const DVec2 shift = design_.symmetry.shift_at(edge.knot(), design_.seed.with("exit"));
  const double share = outward(edge.step.x > 0 ? shift.y : shift.x);
  // The exit keeps clear of any walls at the end of the side that it is shifted towards.
  const Coord toward = Coord{edge.step.y, edge.step.x} * (share < 0 ? -1 : 1);
  const double wall = design_.settings.fill.wall_width / 2;
  const double reach = static_cast<double>(design_.unit + 1) + wall;
  const double taken =
      std::max({WallLine(design_, edge.tile, toward).intrusion(static_cast<double>(design_.side), reach),
                WallLine(design_, edge.tile + edge.step, toward).intrusion(0, reach), 0.0});
  const double wanted = share * std::max(static_cast<double>(middle) - taken - wall - 2, 0.4);
  const std::int64_t nearest = round_to_int(std::fabs(wanted)) * (wanted < 0 ? -1 : 1);
  if (marks_.is_empty()) return {middle + nearest, false};

  const std::array sides{marks_.room_in(edge.tile), marks_.room_in(edge.tile + edge.step)};
  const auto is_free = [&](std::int64_t offset) {
    bool found = true;
    Box{{0, middle + offset}, {design_.unit, middle + offset + design_.gate}}.for_each([&](Coord place) {
      for (std::size_t i = 0; i < sides.size(); ++i) {
        const Coord cell{i == 0 ? design_.side - 1 - place.x : place.x, place.y};
        found = found && (sides[i]->empty() || at(*sides[i], Turn{.swaps = edge.step.y > 0}(cell, {})) != 0);
      }
    });
    return found;
  };
  // A side that is its own mirror image can have its exit only in the middle.
  const std::int64_t most = wanted == 0 ? 0 : middle;
  const auto miss = [&](std::int64_t offset) { return std::fabs(static_cast<double>(offset) - wanted); };
  std::optional<std::int64_t> best;
  for (std::int64_t count = -most; count <= most; ++count) {
    const std::int64_t offset = wanted < 0 ? -count : count;
    if ((!best || miss(offset) < miss(*best)) && is_free(offset)) best = offset;
  }
  return {middle + best.value_or(nearest), !best};
}

std::uint64_t Maze::rank_of(const Edge& edge) const {
  const auto is_marked = [&](Coord tile) { return !marks_.is_empty() && !marks_.of(tile)->empty(); };
  const bool is_blocked = (is_marked(edge.tile) || is_marked(edge.tile + edge.step)) && gate_in(edge).is_blocked;
  return design_.symmetry.random_at(edge.knot(), design_.seed.with("maze")).bits / 2 + (is_blocked ? blocked_rank : 0);
}

Bytes Maze::span(const Box& block) const {
  std::vector<std::pair<std::uint64_t, Coord>> ranked;
  block.for_each([&](Coord tile) {
    for (const Coord step : {steps[1], steps[2]}) {
      if (design_.has(tile + step)) ranked.emplace_back(rank_of({tile, step}), knot_of(tile, step));
    }
  });
  std::ranges::sort(ranked);
  const auto edge_at = [](Coord knot) { return Edge{(knot - Coord{2, 2}) / 4, knot.x % 4 == 0 ? steps[1] : steps[2]}; };

  Bytes exits = grid_for<std::uint8_t>(block);
  TileUnionFind groups(block);
  std::uint8_t doors = 0;
  for (const auto& [rank, knot] : ranked) {
    const Edge edge = edge_at(knot);
    if (!block.contains(edge.tile + edge.step)) {
      if ((doors & edge.bit()) == 0) at(exits, edge.tile - block.first) |= edge.bit();
      doors |= edge.bit();
    } else if (groups.root_of(edge.tile) != groups.root_of(edge.tile + edge.step)) {
      for (const Turn& turn : design_.symmetry.turns()) {
        const Edge copy = edge_at(design_.symmetry.knot_image(turn, knot));
        groups.join(copy.tile, copy.tile + copy.step);
        at(exits, copy.tile - block.first) |= copy.bit();
      }
    }
    if (rank < blocked_rank && Random{rank}.with("loop").share() < design_.settings.loops)
      at(exits, edge.tile - block.first) |= edge.bit();
  }
  return exits;
}

std::optional<std::int64_t> Maze::exit(Coord tile, Coord step) const {
  KNOLL_ASSERT(std::abs(step.x) + std::abs(step.y) == 1);
  if (!design_.has(tile) || !design_.has(tile + step)) return std::nullopt;
  const Edge edge = step.x + step.y > 0 ? Edge{tile, step} : Edge{tile + step, step * -1};
  const auto exits = [&] {
    if (design_.tiles) return at(whole_, edge.tile);
    const Coord corner = edge.tile / block_side * block_side;
    const auto block = blocks_.get(corner, [&] { return span(Box::square(corner, block_side)); });
    return at(*block, edge.tile - corner);
  };
  // A layout's own exits connect all of its tiles, so the map stays connected when it closes exits of the maze.
  const bool is_open = design_.laid_out_exit(edge.knot()).value_or((exits() & edge.bit()) != 0);
  return is_open ? std::optional(gate_in(edge).first) : std::nullopt;
}

}  // namespace knoll::cells
