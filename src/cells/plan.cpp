#include "cells/plan.hpp"

namespace knoll::cells {
namespace {

DVec2 left_of(const DVec2& way) { return {way.y, -way.x}; }
DVec2 bearing(double degrees) { return {cos_degrees(degrees), sin_degrees(degrees)}; }

/// The walls that belong to a tile. Each runs through five knots, which are shifted alike for all who ask.
std::vector<Line> walls_of(const Design& design, const Plan& plan, Coord tile) {
  std::vector<Line> walls;
  if (design.settings.fill.wall_width == 0) return walls;
  const Random seed = design.seed.with("wall");
  for (std::size_t side = 0; side < steps.size(); ++side) {
    const Coord step = steps[side];
    if (plan.exits[side] || (step.x + step.y > 0 && design.has(tile + step))) continue;
    const Coord along{step.y, step.x};
    const Coord first = knot_of(tile, step) - along * 2;
    const std::array ends{design.symmetry.shift_at(first, seed), design.symmetry.shift_at(first + along * 4, seed)};
    DVec2 before(0);
    for (int i = 0; i <= 4; ++i) {
      const Coord knot = first + along * i;
      DVec2 shift = mix(mix(ends[0], ends[1], i / 4.0), design.symmetry.shift_at(knot, seed), 0.4);
      if (design.tiles && knot.x % (4 * design.tiles->x) == 0) shift.x = 0;
      if (design.tiles && knot.y % (4 * design.tiles->y) == 0) shift.y = 0;
      const DVec2 place = to_vector((knot - tile * 4) * design.side) / 4.0 + shift * design.sway;
      if (i > 0) walls.push_back({before, place, design.settings.fill.wall_width / 2});
      before = place;
    }
  }
  return walls;
}

class Draughtsman {
 public:
  Draughtsman(const Design& design, Plan& plan, Coord tile)
      : design_(design),
        plan_(plan),
        random_(design.symmetry.random_at(knot_of(tile), design.seed.with("shapes"))),
        side_(static_cast<double>(design.side)),
        radius_(design.settings.paths.width.value_or(static_cast<double>(design.unit) + 1.5) / 2),
        inset_(std::min(design.sway + design.settings.fill.wall_width / 2 + radius_, side_ / 2)) {}

  void draw() {
    for (std::size_t side = 0; side < steps.size(); ++side) {
      if (!plan_.exits[side]) continue;
      const Box gate = cells_of_exit(design_, side, *plan_.exits[side]);
      const DVec2 out = to_vector(steps[side]);
      const DVec2 mouth = to_vector(gate.first + gate.end) / 2.0 + out * (static_cast<double>(design_.unit) / 2);
      wind(plan_.hub, mouth, out, radius_, random_.with(side), plan_.paths);
    }
    const Random spurs = random_.with("spurs");
    for (int i = 0; i < floor_to_int(design_.settings.paths.spurs + spurs.share()); ++i) draw_spur(spurs.with(i));
    draw_glade(random_.with("glade"));
  }

 private:
  /// Clear of the walls that the tile has.
  [[nodiscard]] DVec2 inside(const DVec2& point) const {
    const auto margin = [&](std::size_t side) { return plan_.exits[side] ? 0 : inset_; };
    return {std::clamp(point.x, margin(3), side_ - margin(1)), std::clamp(point.y, margin(0), side_ - margin(2))};
  }

  /// A cubic curve that arrives heading `out`, with a meander and a changing width laid over it.
  void wind(const DVec2& from, const DVec2& to, const DVec2& out, double radius, Random random,
            std::vector<Line>& lines) const {
    const double distance = length(to - from);
    const double winding = design_.settings.paths.winding;
    const DVec2 across = left_of(unit(to - from, DVec2(1, 0)));
    const DVec2 second = mix(from, to, 0.33) + across * (distance * winding * random.with(0).between(-0.8, 0.8));
    const DVec2 third = to - out * (distance * 0.3);
    const double waves = random.with(1).between(0.9, 1.7);
    const double phase = random.with(2).between(0, 360);
    const std::int64_t pieces = 3 + floor_to_int(distance / 2.5);
    DVec2 before = from;
    for (std::int64_t i = 1; i <= pieces; ++i) {
      const double t = static_cast<double>(i) / static_cast<double>(pieces);
      const DVec2 middle = mix(second, third, t);
      const DVec2 curve = mix(mix(mix(from, second, t), middle, t), mix(middle, mix(third, to, t), t), t);
      const double swing = 4 * t * (1 - t) * sin_degrees(phase + 360 * waves * t);
      const DVec2 place = i < pieces ? inside(curve + across * (0.17 * distance * winding * swing)) : to;
      lines.push_back({before, place, radius * random.with(3).with(i / 2).between(0.95, 1.3)});
      before = place;
    }
  }

  /// It heads for the loneliest of a few places, and ends in a nook.
  void draw_spur(Random random) {
    Line best{plan_.hub, plan_.hub};
    for (int i = 0; i < 6; ++i) {
      const DVec2 end = inside(DVec2(random.with(2 * i).share(), random.with(2 * i + 1).share()) * side_);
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
    plan_.glade.push_back({plan_.hub, plan_.hub, radius * (1 - 0.4 * variety)});
    for (int lobe = 0; lobe < 4 && variety > 0; ++lobe) {
      const Random own = random.with(lobe);
      const DVec2 middle =
          plan_.hub + bearing(own.between(0, 360)) * (radius * variety * own.with(0).between(0.6, 1.5));
      plan_.glade.push_back({plan_.hub, inside(middle), radius * own.with(1).between(0.35, 0.7)});
    }
  }

  const Design& design_;
  Plan& plan_;
  Random random_;
  double side_;
  double radius_;
  double inset_;
};

/// With its exits and its hub, and no shapes.
Plan outline_of(const Design& design, const Maze& maze, Coord tile) {
  Plan plan{.type = &design.type_of(tile)};
  for (std::size_t side = 0; side < steps.size(); ++side) plan.exits[side] = maze.exit(tile, steps[side]);
  const double half = static_cast<double>(design.side) / 2;
  const double room = half - design.sway - design.settings.fill.wall_width / 2 - static_cast<double>(design.unit);
  const double stray = plan.type->marks.empty() ? std::clamp(room - 0.4 * plan.type->glade, 0.0, 0.6 * half) : 0;
  plan.hub = half + design.symmetry.shift_at(knot_of(tile), design.seed.with("hub")) *
                        (stray * std::sqrt(design.settings.glade.variety));
  return plan;
}

}  // namespace

Box cells_of_exit(const Design& design, std::size_t side, std::int64_t first) {
  const Coord step = steps[side];
  const std::int64_t depth = step.x + step.y > 0 ? design.side - design.unit : 0;
  const Turn turn{.swaps = step.y != 0};
  return {turn(Coord{depth, first}, {}), turn(Coord{depth + design.unit, first + design.gate}, {})};
}

Plan plan_of(const Design& design, const Maze& maze, Coord tile) {
  Plan plan = outline_of(design, maze, tile);
  plan.walls = walls_of(design, plan, tile);

  const Symmetry::Origin origin = design.symmetry.origin_of_tile(tile);
  Plan drawn = origin.place == tile ? plan : outline_of(design, maze, origin.place);
  Draughtsman(design, drawn, origin.place).draw();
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
