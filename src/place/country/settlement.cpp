#include "place/country/settlement.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "place/roads/curve.hpp"
#include "place/town/town.hpp"
#include "place/town/town_earthwork.hpp"

namespace knoll::country {
namespace {

/// A town's street nodes as feet: first its dead ends, and then the others.
std::array<std::vector<DVec3>, 2> street_feet(std::span<const std::shared_ptr<const Town>> towns, const Space& space) {
  std::array<std::vector<DVec3>, 2> feet;
  for (const auto& town : towns) {
    for (const town::Node& own : town->network.nodes)
      feet[own.links.size() == 1 ? 0 : 1].push_back(foot_below(space, town->frame.place(own.point, 0)));
  }
  return feet;
}

/// Appends the feet that are nearest to a goal, but none within `apart` of one before it.
void add_nearest(std::vector<DVec3> feet, const DVec3& goal, std::size_t count, double apart,
                 std::vector<DVec3>& found) {
  std::ranges::stable_sort(feet, {}, [&](const DVec3& foot) { return length(foot - goal); });
  const std::size_t first = found.size();
  for (const DVec3& foot : feet) {
    const auto is_alike = [&](const DVec3& other) { return length(other - foot) < apart; };
    if (found.size() < first + count && std::ranges::none_of(std::span(found).subspan(first), is_alike))
      found.push_back(foot);
  }
}

/// The dead end from which a goal is best reached: a near one whose street points that way, so that no route has to
/// double back.
std::optional<DVec3> dead_end_toward(std::span<const std::shared_ptr<const Town>> towns, const Space& space,
                                     const DVec3& goal) {
  std::optional<DVec3> best;
  double least = 1e30;
  for (const auto& town : towns) {
    const town::Network& network = town->network;
    const DVec2 target = town->frame.point_of(goal);
    for (std::uint32_t i = 0; i < network.nodes.size(); ++i) {
      const town::Node& end = network.nodes[i];
      if (end.links.size() != 1) continue;
      const DVec2 way = unit(end.point - network.nodes[network.links[end.links[0]].other(i)].point);
      const double cost = length(target - end.point) * (2 - dot(way, unit(target - end.point)));
      if (cost < least) best = foot_below(space, town->frame.place(end.point, 0));
      least = std::min(least, cost);
    }
  }
  return best;
}

/// Lays the roads from a node's gates inward, one after another. Each joins the streets, or else an earlier road.
class Approaches {
 public:
  Approaches(const CountryPlan& plan, const Node& node, std::span<const Node> neighbours, Settlement& made)
      : plan_(plan),
        node_(node),
        neighbours_(neighbours),
        made_(made),
        frame_(frame_on(plan.land.space, node.foot)),
        land_(plan.land.for_roads()),
        roads_(land_.cell) {
    land_.towns = made.towns;
    // Only the precinct of a town that does not repeat can have the recipe's own roads in it.
    if (node.key.rank == 0) {
      for (const RoadSet& set : plan.land.roads->sets()) {
        if (set.bounds.touches({node.foot, node.precinct})) roads_.add(set);
      }
      made.borrowed = roads_.sets().size();
    } else if (!made.joined.empty()) {
      roads_ = made.towns->roads();
    }
  }

  /// Lays a road from a town to those that are joined, unless drawn roads lead to one. Returns whether it is joined.
  bool join(const std::shared_ptr<const Town>& town) {
    if (std::ranges::any_of(made_.joined, [&](const auto& other) { return plan_.is_drawn(*town, *other); }))
      return true;
    const auto ends_of = [&](std::span<const std::shared_ptr<const Town>> towns, const DVec3& goal) {
      std::vector<DVec3> ends;
      for (const std::vector<DVec3>& feet : street_feet(towns, land_.space))
        add_nearest(feet, goal, 2, 6 * plan_.core, ends);
      return ends;
    };
    for (const DVec3& end : ends_of(made_.joined, foot_below(land_.space, town->frame.origin))) {
      for (const DVec3& start : ends_of({&town, 1}, end)) {
        const auto bed_along = [&](const std::vector<DVec3>& feet) -> OrFault<Ribbon> {
          if (std::ranges::any_of(feet, [&](const DVec3& foot) { return is_outside(foot); }))
            return tl::unexpected(RoadFault{end, {}, {}});
          return bed_of(job(), feet);
        };
        if (!build(course_of(job(), {start, end}).and_then(bed_along))) return true;
      }
    }
    return false;
  }

  void lay() {
    std::vector<std::vector<DVec3>> choices;
    choices.reserve(neighbours_.size());
    for (const Node& other : neighbours_) {
      choices.push_back(plan_.is_drawn(node_.key, other.key) ? std::vector<DVec3>() : gate_choices(other));
      made_.gates.emplace_back(other.key, tl::unexpected(Obstacle::water));
    }
    if (made_.joined.empty()) lay_through(choices);
    for (std::size_t gate = 0; gate < choices.size(); ++gate) {
      for (const DVec3& foot : choices[gate]) {
        for (const DVec3& start : is_open(gate) ? std::vector<DVec3>() : starts_for(foot)) {
          if (!is_open(gate) && try_road({start, inside(foot), foot}, gate, false)) open(gate, foot, false);
        }
      }
    }
    made_.works.roads = roads_.sets();
    for (RoadSet& set : made_.works.roads) publish(set, plan_, node_.seed);
    for (const auto& [set, is_first, junction] : ends_) {
      std::vector<std::uint32_t>& junctions = made_.works.roads[set].lines[0].junctions;
      (is_first ? junctions.front() : junctions.back()) = junction;
    }
  }

 private:
  [[nodiscard]] RoadJob job() const {
    return {.settings = plan_.road,
            .land = land_,
            .earlier = roads_,
            .seed = node_.seed.with("roads"),
            .bounds = Ball{node_.foot, node_.precinct - 3 * plan_.core},
            .floor = [this](const DVec3& foot) { return lots_beside(foot) - 0.05; }};
  }
  [[nodiscard]] bool is_outside(const DVec3& foot) const {
    return length(foot - node_.foot) > node_.precinct - plan_.core;
  }
  [[nodiscard]] bool is_open(std::size_t gate) const { return made_.gates[gate].second.has_value(); }
  [[nodiscard]] DVec3 foot_at(const DVec2& point) const { return foot_below(land_.space, frame_.place(point, 0)); }
  /// A road runs straight outward from here to a gate.
  [[nodiscard]] DVec3 inside(const DVec3& gate) const {
    return foot_below(land_.space, gate + unit(node_.foot - gate) * (3.5 * plan_.core));
  }

  /// The share of `max_cut` that a highway needs just beyond a gate at some level, where it cannot yet turn or climb.
  [[nodiscard]] double cut_beyond(const DVec3& gate, double level) const {
    const DVec3 way = unit(gate - inside(gate)) * plan_.core;
    const std::array feet{foot_below(land_.space, gate + way * 2.0), foot_below(land_.space, gate + way * 5.0)};
    const std::vector<RoadProbe> ground = land_.probe(feet, 0);
    const auto off = [&](std::size_t i, double cores) {
      return std::fabs(std::max(ground[i].altitude, ground[i].water) - level) - cores * plan_.core * plan_.climb;
    };
    return std::max({off(0, 1), off(1, 3), 0.0}) / plan_.highways.max_cut;
  }

  /// The best few places for a gate: dry, not far above or below the middle, and well inside the link's territory.
  [[nodiscard]] std::vector<DVec3> gate_choices(const Node& other) const {
    const DVec2 ahead = unit(frame_.point_of(other.foot));
    const double middle = land_.probe({&node_.foot, 1}, 0)[0].altitude;
    std::vector<DVec3> feet;
    std::vector<double> costs;
    for (int i = -24; i <= 24; ++i) {
      const DVec2 way = ahead * cos_degrees(6.0 * i) + planar::left_of(ahead) * sin_degrees(6.0 * i);
      const DVec3 foot = foot_at(way * node_.precinct);
      const double own = distance_to_segment(foot, node_.foot, other.foot);
      const auto crowds = [&](const Node& third) {
        return third.key != other.key &&
               distance_to_segment(foot, node_.foot, third.foot) < own + std::min(0.3 * node_.precinct, 7 * plan_.core);
      };
      if (std::ranges::any_of(neighbours_, crowds) || room_on_map(land_.space, foot) < 4 * plan_.core) continue;
      const auto beside = [&](double onward, double aside) {
        return foot_at(way * (node_.precinct + onward * plan_.core) + planar::left_of(way) * (aside * plan_.core));
      };
      const std::vector<RoadProbe> ground =
          land_.probe(std::array{foot, beside(3, 0), beside(0, -2), beside(0, 2), beside(-2, 0), beside(1.5, 0)}, 0);
      if (std::ranges::any_of(ground, [&](const RoadProbe& at) { return at.is_wet || at.room < 1.1 * plan_.core; }))
        continue;
      const double climb = (ground[0].altitude - middle) / (node_.precinct * plan_.climb);
      const double onward = (ground[1].altitude - ground[0].altitude) / (3 * plan_.core * plan_.climb);
      // A gate on a strip of shore would face water that the highway may be unable to cross or to go round.
      const std::vector<RoadProbe> beyond = land_.probe(std::array{beside(8, 0), beside(16, 0), beside(28, 0)}, 0);
      const auto wet = static_cast<double>(std::ranges::count_if(beyond, &RoadProbe::is_wet));
      const double reach = 0.6 * node_.precinct * plan_.climb;
      const double cut = cut_beyond(foot, std::clamp(ground[0].altitude, middle - reach, middle + reach));
      feet.push_back(foot);
      costs.push_back(i * i / 64.0 + 2 * climb * climb + 0.5 * onward * onward + 24 * cut * cut + wet * wet);
    }
    std::vector<DVec3> best;
    for (const std::uint32_t i : planar::order_of(costs)) {
      const auto is_alike = [&](const DVec3& foot) { return length(foot - feet[i]) < 0.2 * node_.precinct; };
      if (best.size() < 5 && std::ranges::none_of(best, is_alike)) best.push_back(feet[i]);
    }
    return best;
  }

  /// The best and the nearest places on the streets, and then the nearest dry point of an earlier road.
  [[nodiscard]] std::vector<DVec3> starts_for(const DVec3& gate) const {
    std::vector<DVec3> starts;
    for (const std::vector<DVec3>& feet : street_feet(made_.joined, land_.space)) add_nearest(feet, gate, 1, 0, starts);
    if (const std::optional<DVec3> end = dead_end_toward(made_.joined, land_.space, gate); end && *end != starts[0])
      starts.insert(starts.begin(), *end);
    std::vector<DVec3> earlier;
    for (const auto& bed : made_.works.beds) {
      for (std::size_t i = 0; i < bed->points().size(); ++i) {
        const auto around = std::span(bed->points()).subspan(i - std::min<std::size_t>(i, 6));
        const auto is_on_ground = [](const Ribbon::Point& point) { return point.overhang == 0; };
        const DVec3& foot = bed->points()[i].foot;
        if (std::ranges::all_of(around.first(std::min<std::size_t>(around.size(), 13)), is_on_ground) &&
            length(foot - node_.foot) < node_.precinct - 5 * plan_.core &&
            made_.towns->clearance(foot) > 2 * plan_.core)
          earlier.push_back(foot);
      }
    }
    add_nearest(earlier, gate, 1, 0, starts);
    return starts;
  }

  /// Where there is no town, the first road runs between the two gates that are most nearly opposite.
  void lay_through(const std::vector<std::vector<DVec3>>& choices) {
    std::vector<std::array<std::size_t, 3>> ways;
    std::vector<double> costs;
    for (std::size_t a = 0; a < choices.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        for (std::size_t choice = 0; choice < std::min(choices[a].size(), choices[b].size()); ++choice) {
          ways.push_back({a, b, choice});
          costs.push_back(static_cast<double>(choice) -
                          length(choices[a][choice] - choices[b][choice]) / node_.precinct);
        }
      }
    }
    for (const std::uint32_t index : planar::order_of(costs)) {
      const auto [a, b, choice] = ways[index];
      const DVec3& from = choices[a][choice];
      const DVec3& to = choices[b][choice];
      if (!try_road({from, inside(from), inside(to), to}, a, true)) continue;
      open(a, from, true);
      open(b, to, false);
      return;
    }
  }

  /// The altitude of the highest lot whose level ground would spill onto a road at a foot, since that wins over a
  /// road's. It is very low if there is none.
  [[nodiscard]] double lots_beside(const DVec3& foot) const {
    double highest = -1e30;
    for (const auto& town : made_.towns->all()) {
      const DVec2 point = town->frame.point_of(foot);
      const town::Grading& grading = town->grading;
      const double reach = town->metrics.apron + land_.diagonal + plan_.road.width / 4;
      if (grading.clearance(point) > reach || grading.bed().lattice.sample(grading.bed().gaps, point) <= 0) continue;
      for (const town::Lot& lot : grading.lots()) {
        if (lot.plot.distance_to(point) < reach) highest = std::max(highest, lot.height - town->frame.height_of(foot));
      }
    }
    return highest;
  }

  /// Lays a road on its bed, or returns what stops it.
  std::optional<Obstacle> build(OrFault<Ribbon> bed) {
    if (!bed) return obstacle_at(job(), bed.error().foot);
    const auto is_under_a_lot = [&](const Ribbon::Point& at) { return lots_beside(at.foot) > at.level + 0.15; };
    // Two roads that leave a junction side by side share their level ground, which must not rise over the earlier.
    const auto is_buried = [&](const Ribbon::Point& at) {
      const std::optional<Ribbon::Section> own = bed->section_at(at.foot);
      return own && own->out < land_.diagonal / 2 && own->level > at.level + 0.3;
    };
    const auto buries = [&](const auto& earlier) { return std::ranges::any_of(earlier->points(), is_buried); };
    if (bed->reach() > plan_.bank || std::ranges::any_of(bed->points(), is_under_a_lot) ||
        std::ranges::any_of(made_.works.beds, buries))
      return Obstacle::cliffs;
    made_.works.lay(job(), std::move(*bed), roads_, 0);
    return {};
  }

  /// A road that `is_through` has a gate at its start too.
  bool try_road(std::vector<DVec3> controls, std::size_t gate, bool is_through) {
    const std::array ends{controls.front(), controls.back()};
    const auto strays = [&](const DVec3& foot) {
      return is_outside(foot) && std::min(length(foot - ends[0]), length(foot - ends[1])) > 3 * plan_.core;
    };
    const auto bed_along = [&](const std::vector<DVec3>& feet) -> OrFault<Ribbon> {
      // An end that has moved onto another road is no longer at its gate.
      if (std::ranges::any_of(feet, strays) || length(feet.back() - ends[1]) > 0.01)
        return tl::unexpected(RoadFault{ends[1], {}, {}});
      RoadJob own = job();
      own.has_landings = {is_through, true};
      OrFault<Ribbon> bed = bed_of(own, feet);
      const auto is_walled = [&](const Ribbon::Point& end) { return cut_beyond(end.foot, end.level) > 0.85; };
      if (bed && (is_walled(bed->points().back()) || (is_through && is_walled(bed->points().front()))))
        return tl::unexpected(RoadFault{ends[1], {}, {}});
      return bed;
    };
    const std::optional<Obstacle> obstacle = build(course_of(job(), std::move(controls)).and_then(bed_along));
    if (obstacle) made_.gates[gate].second = tl::unexpected(*obstacle);
    return !obstacle;
  }

  /// Makes a gate of the first or the last point of the last road.
  void open(std::size_t gate, const DVec3& foot, bool is_first) {
    const std::uint32_t junction = junction_number(node_.seed.with("gates").with(gate));
    const std::vector<Ribbon::Point>& road = made_.works.beds.back()->points();
    made_.gates[gate].second =
        HighwayGate{foot, unit(foot - inside(foot)), junction, (is_first ? road.front() : road.back()).level};
    ends_.push_back({roads_.sets().size() - 1, is_first, junction});
  }

  struct End {
    std::size_t set;
    bool is_first;
    std::uint32_t junction;
  };

  const CountryPlan& plan_;
  const Node& node_;
  std::span<const Node> neighbours_;
  Settlement& made_;
  PlanFrame frame_;
  RoadLand land_;
  Roads roads_;
  std::vector<End> ends_;
};

}  // namespace

const tl::expected<HighwayGate, Obstacle>& Settlement::gate_toward(const NodeKey& neighbour) const {
  const auto found = std::ranges::find_if(gates, [&](const auto& gate) { return gate.first == neighbour; });
  KNOLL_ASSERT(found != gates.end());
  return found->second;
}

Repeat plan_repeat(const CountryPlan& plan, const Node& node) {
  const TownLand land = plan.land.for_towns();
  const TownKind& kind = plan.kinds[node.key.rank - 1];
  TownSettings settings = kind.settings;
  settings.radius = node.radius;
  PlanFrame frame = frame_on(plan.land.space, node.foot);
  frame = frame.moved_to(DVec2(0), land.probe_ground(frame, std::array{DVec2(0)})[0].height);
  Town town = town::plan({.settings = settings,
                          .name = settings.name,
                          .path = {},
                          .catalogue = kind.catalogue,
                          .frame = frame,
                          .probe_ground = land.probe_ground,
                          .metrics = {settings, frame, land.cell, land.diagonal},
                          .seed = node.seed,
                          .has_mesh = false});
  Repeat made;
  if (std::ssize(town.grading.lots()) < std::max(settings.min_buildings, 1))
    made.why_short = town.shortfalls.empty() ? "make 'density' or 'radius' larger" : town.shortfalls[0].hint;
  if (!town.grading.lots().empty()) made.town = std::make_shared<const Town>(std::move(town));
  return made;
}

Settlement plan_settlement(const CountryPlan& plan, const Node& node, std::span<const Node> neighbours,
                           std::span<const std::shared_ptr<const Town>> members) {
  Settlement made;
  made.towns = plan.land.towns;
  if (!members.empty()) made.joined.push_back(members[0]);
  if (!members.empty() && node.key.rank > 0) {
    made.towns = std::make_shared<const Towns>(members[0], plan.land.for_towns(), plan.land.space.radius);
    made.works.earthworks.push_back(std::make_shared<TownOnHeights>(members[0]));
  }
  Approaches approaches(plan, node, neighbours, made);
  // The nearest to a joined town goes first, so that no road has to pass another town.
  std::vector waiting(members.begin() + std::ssize(made.joined), members.end());
  while (!waiting.empty()) {
    const auto next = std::ranges::min_element(waiting, {}, [&](const auto& town) {
      double least = 1e30;
      for (const auto& other : made.joined) least = std::min(least, length(town->frame.origin - other->frame.origin));
      return least;
    });
    if (approaches.join(*next)) made.joined.push_back(*next);
    waiting.erase(next);
  }
  approaches.lay();
  return made;
}

}  // namespace knoll::country
