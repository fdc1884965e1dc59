#include "cells/stages.hpp"

#include "base/assert.hpp"

namespace knoll::cells {
namespace {

constexpr double far = 1e9;

/// Lowers each cell of `outside` to the distance from the cell's middle to the nearest of the plans' `shapes`, which is
/// negative inside a shape. Cells more than `margin` outside may be skipped. `off_line` gets the distance to the
/// shapes' centre lines.
void measure(const Design& design, const Plans& plans, std::vector<Line> Plan::* shapes, double margin,
             Grid<double>& outside, Grid<double>* off_line = nullptr) {
  Box::square({-1, -1}, 3).for_each([&](Coord step) {
    const auto& plan = plans[static_cast<std::size_t>(3 * step.y + step.x + 4)];
    if (!plan) return;
    const DVec2 offset = to_vector(step * design.side);
    for (const Line& own : *plan.*shapes) {
      const Line line{own.from + offset, own.to + offset, own.radius};
      line.bounds(margin).within(box_of(outside)).for_each([&](Coord cell) {
        const double distance = line.distance_to(middle_of(cell));
        at(outside, cell) = std::min(at(outside, cell), distance - line.radius);
        if (off_line != nullptr) at(*off_line, cell) = std::min(at(*off_line, cell), distance);
      });
    }
  });
}

/// The types' shares of filled cells, blended between the middles of their tiles.
double fill_at(const Design& design, const Plans& plans, Coord cell) {
  const DVec2 place = middle_of(cell) / static_cast<double>(design.side) + 0.5;
  const Coord first = cell_at(place);
  const DVec2 share = place - to_vector(first);
  const auto fill = [&](std::int64_t x, std::int64_t y) {
    const auto& plan = plans[static_cast<std::size_t>(3 * (first.y + y) + first.x + x)];
    return (plan ? plan : plans[4])->type->fill;
  };
  return mix(mix(fill(0, 0), fill(1, 0), share.x), mix(fill(0, 1), fill(1, 1), share.x), share.y);
}

std::uint8_t with_mark(std::uint8_t bits, std::uint8_t value) {
  using namespace sketched;
  if (value == mark::none) return (bits & filled_after[2]) != 0 ? bits | filled_after[3] : bits;
  const auto stages = static_cast<std::uint8_t>(bits & (filled_after[3] - 1));
  if (value == mark::open) return stages | held_open;
  const std::uint8_t kind = value == mark::unbreakable ? held_unbreakable : held_breakable;
  return static_cast<std::uint8_t>(stages | filled_after[3] | held_filled | (value == mark::filled ? 0 : kind));
}

}  // namespace

Sketch sketch_of(const Design& design, Coord tile, const Plans& plans, const Bytes& marks) {
  KNOLL_ASSERT(marks.empty() || box_of(marks).end == Coord{design.side, design.side});
  KNOLL_ASSERT(plans[4] != nullptr);
  using namespace sketched;
  constexpr double thickening = 3;  // Cells beside a wall in which growth crowds in, and hides its line.
  constexpr double trail = 1.6;
  const Box whole = Box::square({}, design.side);
  const double fray = design.settings.paths.fray;
  Grid<double> walls = grid_for(whole, far);
  Grid<double> paths = walls;
  Grid<double> trails = walls;
  Grid<double> glades = walls;
  measure(design, plans, &Plan::walls, thickening, walls);
  measure(design, plans, &Plan::paths, std::max(fray, trail), paths, &trails);
  measure(design, plans, &Plan::spurs, fray, paths);
  measure(design, plans, &Plan::glade, fray, glades);

  // A wall's unbreakable core is the cells within 0.75 of its centre line. That is wide enough for them to share sides,
  // so nothing slips through diagonally.
  const double core = 0.75 - design.settings.fill.wall_width / 2;
  const Random seed = design.seed.with("fill").with(tile.x).with(tile.y);
  Sketch sketch{grid_for<std::uint8_t>(whole), grid_for<std::uint8_t>(whole)};
  whole.for_each([&](Coord cell) {
    const double draw = seed.with(cell.y * design.side + cell.x).share();
    const double wall = at(walls, cell);
    const double crowding = saturate(1 - wall / thickening);
    const double fill = fill_at(design, plans, cell);
    const auto thinned = [&](double outside) {
      return outside <= 0 ? 0 : fill * mix(0.3, 1.0, saturate(outside / std::max(fray, 1e-9)));
    };
    const double path = at(paths, cell);
    const std::array chances{mix(fill, 1.0, crowding), path <= 0 ? 0 : mix(thinned(path), 1.0, crowding),
                             path <= 0 ? 0 : mix(thinned(std::min(path, at(glades, cell))), 1.0, crowding)};
    auto bits =
        static_cast<std::uint8_t>(wall <= core ? held_unbreakable | held_filled : (wall <= 0 ? held_filled : 0));
    for (std::size_t stage = 0; stage < chances.size(); ++stage) {
      if (draw < chances[stage] || (bits & held_filled) != 0) bits |= filled_after[stage];
    }
    at(sketch.bits, cell) = with_mark(bits, marks.empty() ? mark::none : at(marks, cell));
    at(sketch.trails, cell) = to_byte(static_cast<float>(1 - at(trails, cell) / trail));
  });
  return sketch;
}

std::int64_t apron_of(const Design& design) {
  return design.settings.smooth.steps * reach_of(design.smooth.neighbourhood) +
         design.settings.harden.steps * reach_of(design.harden.neighbourhood);
}

Bytes grow(const Design& design, const Bytes& bits) {
  const auto plane = [&](std::uint8_t bit) { return BitGrid(bits.width, bits.values, bit); };
  const BitGrid held_open = plane(sketched::held_open);
  const BitGrid held_filled = plane(sketched::held_filled);
  BitGrid filled = plane(sketched::filled_after.back());
  BitGrid next(bits.width, bits.rows);
  for (int step = 0; step < design.settings.smooth.steps; ++step) {
    next.follow(filled, design.smooth);
    next.add(held_filled);
    next.remove(held_open);
    std::swap(filled, next);
  }
  BitGrid hard = filled;
  for (int step = 0; step < design.settings.harden.steps; ++step) {
    next.follow(hard, design.harden);
    next.keep(filled);
    std::swap(hard, next);
  }

  const Box inner = box_of(bits).grown(-apron_of(design));
  Bytes grown = grid_for<std::uint8_t>(inner);
  inner.for_each([&](Coord cell) {
    const auto x = static_cast<std::size_t>(cell.x);
    const auto y = static_cast<std::size_t>(cell.y);
    const std::uint8_t own = at(bits, cell);
    const bool is_hard =
        (own & sketched::held_unbreakable) != 0 || (hard.at(x, y) && (own & sketched::held_breakable) == 0);
    at(grown, cell - inner.first) = is_hard ? unbreakable : (filled.at(x, y) ? breakable : open);
  });
  return grown;
}

}  // namespace knoll::cells
