#include "cells/plan.hpp"

#include "base/assert.hpp"
#include "cells/wall_line.hpp"

namespace knoll::cells {
namespace {

DVec2 left_of(const DVec2& way) { return {way.y, -way.x}; }
DVec2 bearing(double degrees) { return {cos_degrees(degrees), sin_degrees(degrees)}; }

/// One for each of `steps`.
using WallLines = std::array<WallLine, 4>;

WallLines lines_round(const Design& design, Coord tile) {
  return {{{design, tile, steps[0]}, {design, tile, steps[1]}, {design, tile, steps[2]}, {design, tile, steps[3]}}};
}

/// The walls that belong to a tile.
std::vector<Line> walls_of(const Design& design, const Plan& plan, const WallLines& lines, Coord tile) {
  std::vector<Line> walls;
  if (design.settings.fill.wall_width == 0) return walls;
  for (std::size_t side = 0; side < steps.size(); ++side) {
    const Coord step = steps[side];
    if (plan.exits[side] || (step.x + step.y > 0 && design.has(tile + step))) continue;
    const auto& knots = lines[side].knots();
    for (std::size_t i = 1; i < knots.size(); ++i)
      walls.push_back({knots[i - 1], knots[i], design.settings.fill.wall_width / 2});
  }
  return walls;
}

/// Moves a point into its tile, and `gap` away from the walls along the sides for which `counts` holds.
template <class Counts>
DVec2 clear_of(const Design& design, const WallLines& lines, const DVec2& point, double gap, const Counts& counts) {
  const auto tile = static_cast<double>(design.side);
  const auto margin = [&](std::size_t side) {
    if (!counts(side)) return 0.0;
    const double wall = lines[side].intrusion(side % 2 == 0 ? point.x : point.y, gap);
    return std::min(std::max(wall + design.settings.fill.wall_width / 2, 0.0) + gap, tile / 2);
  };
  return {std::clamp(point.x, margin(3), tile - margin(1)), std::clamp(point.y, margin(0), tile - margin(2))};
}

/// Adds the paths, spurs and glade to a plan that already has its exits and hub.
class ShapeDrawer {
 public:
  ShapeDrawer(const Design& design, Plan& plan, const WallLines& lines, Coord tile)
      : design_(design),
        plan_(plan),
        lines_(lines),
        tile_(tile),
        random_(design.symmetry.random_at(knot_of(tile), design.seed.with("shapes"))),
        side_(static_cast<double>(design.side)),
        radius_(design.settings.paths.width.value_or(static_cast<double>(design.unit) + 1.5) / 2) {}

  void draw() {
    for (std::size_t side = 0; side < steps.size(); ++side) {
      if (!plan_.exits[side]) continue;
      const Box gate = cells_of_exit(design_, side, *plan_.exits[side]);
      const DVec2 out = to_vector(steps[side]);
      const DVec2 mouth = to_vector(gate.first + gate.end) / 2.0 + out * (static_cast<double>(design_.unit) / 2);
      // The paths of both tiles cross the side at the same slant. The slant is the product of a vector's components, so
      // it changes sign under the map's rotations and mirrors just as a slope does.
      const DVec2 lean = design_.symmetry.shift_at(knot_of(tile_, steps[side]), design_.seed.with("slant"));
      const double slant = 1.5 * design_.settings.paths.winding * outward(lean.x * lean.y);
      wind(plan_.hub, mouth, unit(out + DVec2(out.y, out.x) * slant), radius_, random_.with(side), plan_.paths);
    }
    const Random spurs = random_.with("spurs");
    for (int i = 0; i < floor_to_int(design_.settings.paths.spurs + spurs.share()); ++i) draw_spur(spurs.with(i));
    draw_glade(random_.with("glade"));
  }

 private:
  /// Moves a point far enough from the tile's walls for a path to fit, with `room` cells to spare.
  [[nodiscard]] DVec2 inside(const DVec2& point, double room = 0) const {
    return clear_of(design_, lines_, point, radius_ + 1 + room, [&](std::size_t side) { return !plan_.exits[side]; });
  }

  /// A cubic curve that arrives heading `out`, with a meander and a changing width laid over it.
  void wind(const DVec2& from, const DVec2& to, const DVec2& out, double radius, Random random,
            std::vector<Line>& lines) const {
    const double distance = length(to - from);
    const double winding = design_.settings.paths.winding;
    const DVec2 across = left_of(unit(to - from, DVec2(1, 0)));
    const DVec2 second = mix(from, to, 0.33) + across * (distance * winding * random.with(0).between(-0.8, 0.8));
    const DVec2 third = to - out * (distance * 0.4);
    const double waves = random.with(1).between(0.6, 1.3);
    const double phase = random.with(2).between(0, 360);
    const std::int64_t pieces = 3 + floor_to_int(distance / 2.5);
    DVec2 before = from;
    for (std::int64_t i = 1; i <= pieces; ++i) {
      const double t = static_cast<double>(i) / static_cast<double>(pieces);
      const DVec2 middle = mix(second, third, t);
      const DVec2 curve = mix(mix(mix(from, second, t), middle, t), mix(middle, mix(third, to, t), t), t);
      const double swing = 4 * t * (1 - t) * sin_degrees(phase + 360 * waves * t);
      const DVec2 place = i < pieces ? inside(curve + across * (0.2 * distance * winding * swing)) : to;
      lines.push_back({before, place, radius * random.with(3).with(i / 2).between(0.95, 1.3)});
      before = place;
    }
  }

  /// Draws a dead-end path to the one of six random points that is furthest from all paths, with a small clearing at
  /// its end.
  void draw_spur(Random random) {
    Line best{plan_.hub, plan_.hub};
    for (int i = 0; i < 6; ++i) {
      const DVec2 end = inside(DVec2(random.with(2 * i).share(), random.with(2 * i + 1).share()) * side_, 0.1 * side_);
      DVec2 fork = plan_.hub;
      for (const auto* lines : {&plan_.paths, &plan_.spurs}) {
        for (const Line& line : *lines) fork = length(line.to - end) < length(fork - end) ? line.to : fork;
      }
      if (length(end - fork) > length(best.to - best.from)) best = {fork, end};
    }
    wind(best.from, best.to, unit(best.to - best.from), 0.85 * radius_, random.with("way"), plan_.spurs);
    plan_.spurs.push_back({best.to, best.to, radius_ * random.with("nook").between(1, 1.7)});
  }

  void draw_glade(Random random) {
    if (plan_.type->glade == 0) return;
    const double variety = design_.settings.glade.variety;
    const double radius = plan_.type->glade * mix(1.0, random.between(0.55, 1.35), variety);
    plan_.glade.push_back({plan_.hub, plan_.hub, radius * (1 - 0.25 * variety)});
    for (int lobe = 0; lobe < 4 && variety > 0; ++lobe) {
      const Random own = random.with(lobe);
      const DVec2 middle =
          plan_.hub + bearing(own.between(0, 360)) * (radius * variety * own.with(0).between(0.5, 1.1));
      plan_.glade.push_back({plan_.hub, inside(middle, 0.4 * radius), radius * own.with(1).between(0.45, 0.7)});
    }
  }

  const Design& design_;
  Plan& plan_;
  const WallLines& lines_;
  Coord tile_;
  Random random_;
  double side_;
  double radius_;
};

/// A tile's plan with its type, exits and hub, but no shapes yet.
Plan outline_of(const Design& design, const Maze& maze, const WallLines& lines, Coord tile) {
  Plan plan{.type = &design.type_of(tile)};
  for (std::size_t side = 0; side < steps.size(); ++side) plan.exits[side] = maze.exit(tile, steps[side]);
  const double half = static_cast<double>(design.side) / 2;
  const DVec2 shift = design.symmetry.shift_at(knot_of(tile), design.seed.with("hub"));
  const DVec2 furthest =
      clear_of(design, lines, half + DVec2(outward(shift.x), outward(shift.y)) * (0.8 * half),
               static_cast<double>(design.unit + 1) + 0.5 * plan.type->glade, [](std::size_t) { return true; });
  plan.hub = mix(DVec2(half), furthest, plan.type->marks.empty() ? std::sqrt(design.settings.glade.variety) : 0);
  return plan;
}

}  // namespace

Box cells_of_exit(const Design& design, std::size_t side, std::int64_t first) {
  KNOLL_ASSERT(side < steps.size());
  const Coord step = steps[side];
  const std::int64_t depth = step.x + step.y > 0 ? design.side - design.unit : 0;
  const Turn turn{.swaps = step.y != 0};
  return {turn(Coord{depth, first}, {}), turn(Coord{depth + design.unit, first + design.gate}, {})};
}

Plan plan_of(const Design& design, const Maze& maze, Coord tile) {
  const WallLines lines = lines_round(design, tile);
  Plan plan = outline_of(design, maze, lines, tile);
  plan.walls = walls_of(design, plan, lines, tile);

  const Symmetry::Origin origin = design.symmetry.origin_of_tile(tile);
  const WallLines first_lines = origin.place == tile ? lines : lines_round(design, origin.place);
  Plan drawn = origin.place == tile ? plan : outline_of(design, maze, first_lines, origin.place);
  ShapeDrawer(design, drawn, first_lines, origin.place).draw();
  const DVec2 last(static_cast<double>(design.side));
  for (const auto shapes : {&Plan::paths, &Plan::spurs, &Plan::glade}) {
    for (const Turn& turn : origin.turns) {
      for (const Line& line : drawn.*shapes)
        (plan.*shapes).push_back({turn(line.from, last), turn(line.to, last), line.radius});
    }
  }
  return plan;
}

}  // namespace knoll::cells
