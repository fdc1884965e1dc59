#include "cells/stages.hpp"

#include "base/assert.hpp"
#include "cells/line_distances.hpp"

namespace knoll::cells {
namespace {

constexpr double far = 1e9;

/// Lowers each cell of `outside` to the distance from the cell's middle to the nearest of the plans' `shapes`, which is
/// negative inside a shape. Cells more than `margin` outside may be skipped. `off_line` gets the distance to the
/// shapes' centre lines.
void measure(const Design& design, const Plans& plans, std::vector<Line> Plan::* shapes, double margin,
             Grid<double>& outside, Grid<double>* off_line = nullptr) {
  const auto side = static_cast<double>(design.side);
  Box::square({-1, -1}, 3).for_each([&](Coord step) {
    const auto& plan = plans[static_cast<std::size_t>(3 * step.y + step.x + 4)];
    if (!plan) return;
    const DVec2 offset = to_vector(step * design.side);
    for (const Line& own : *plan.*shapes) {
      const Line line{own.from + offset, own.to + offset, own.radius};
      // Most of a neighbour's lines are far away, and this is cheaper than their bounds.
      const double reach = line.radius + margin + 1;
      if (std::min(std::max(line.from.x, line.to.x), std::max(line.from.y, line.to.y)) < -reach ||
          std::max(std::min(line.from.x, line.to.x), std::min(line.from.y, line.to.y)) > side + reach)
        continue;
      const Box box = line.bounds(margin).within(box_of(outside));
      if (!box.is_empty()) lower_to_line(line, box, outside, off_line);
    }
  });
}

/// The types' shares of filled cells, blended between the middles of their tiles.
Grid<double> fills_of(const Design& design, const Plans& plans) {
  // Of two tiles along an axis, the first and the share of the second.
  const auto blend_at = [&](std::int64_t cell) {
    const double place = (static_cast<double>(cell) + 0.5) / static_cast<double>(design.side) + 0.5;
    return place < 1 ? std::pair(0, place) : std::pair(1, place - 1);
  };
  const auto fill = [&](std::int64_t x, std::int64_t y) {
    const auto& plan = plans[static_cast<std::size_t>(3 * y + x)];
    return (plan ? plan : plans[4])->type->fill;
  };
  Grid<double> rows = grid_for<double>({{}, {design.side, 3}});
  box_of(rows).for_each([&](Coord place) {
    const auto [first, share] = blend_at(place.x);
    at(rows, place) = mix(fill(first, place.y), fill(first + 1, place.y), share);
  });
  Grid<double> fills = grid_for<double>(Box::square({}, design.side));
  for (std::int64_t y = 0; y < design.side; ++y) {
    const auto [first, share] = blend_at(y);
    for (std::int64_t x = 0; x < design.side; ++x)
      at(fills, {x, y}) = mix(at(rows, {x, first}), at(rows, {x, first + 1}), share);
  }
  return fills;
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
  // The first loop has only floating-point work, so that compilers make vector code of it.
  std::array chances{fills_of(design, plans), std::move(paths), std::move(glades)};
  double* __restrict const filled = chances[0].values.data();
  double* __restrict const pathed = chances[1].values.data();
  double* __restrict const gladed = chances[2].values.data();
  const double* __restrict const wall = walls.values.data();
  const std::size_t count = walls.values.size();
  const double frayed = std::max(fray, 1e-9);
  for (std::size_t i = 0; i < count; ++i) {
    const double crowding = saturate(1 - wall[i] / thickening);
    const double fill = filled[i];
    const double path = pathed[i];
    const auto chance = [&](double outside) {
      const double thinned = fill * mix(0.3, 1.0, saturate(outside / frayed));
      const double crowded = mix(outside <= 0 ? 0 : thinned, 1.0, crowding);
      return path <= 0 ? 0 : crowded;
    };
    filled[i] = mix(fill, 1.0, crowding);
    pathed[i] = chance(path);
    gladed[i] = chance(gladed[i] < path ? gladed[i] : path);
  }
  std::uint8_t* __restrict const out = sketch.bits.values.data();
  for (std::size_t i = 0; i < count; ++i) {
    const double draw = seed.with(i).share();
    const auto bits_if = [](bool is_so, unsigned bits) { return static_cast<unsigned>(is_so) * bits; };
    constexpr unsigned walled = held_filled | filled_after[0] | filled_after[1] | filled_after[2];
    out[i] = static_cast<std::uint8_t>(bits_if(wall[i] <= core, held_unbreakable | walled) |
                                       bits_if(wall[i] <= 0, walled) | bits_if(draw < filled[i], filled_after[0]) |
                                       bits_if(draw < pathed[i], filled_after[1]) |
                                       bits_if(draw < gladed[i], filled_after[2]));
  }
  if (marks.empty()) {
    for (std::size_t i = 0; i < count; ++i) out[i] = with_mark(out[i], mark::none);
  } else {
    for (std::size_t i = 0; i < count; ++i) out[i] = with_mark(out[i], marks.values[i]);
  }
  std::ranges::transform(trails.values, sketch.trails.values.begin(),
                         [](double off_line) { return to_byte(static_cast<float>(1 - off_line / trail)); });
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
