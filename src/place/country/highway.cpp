// A highway's way is searched on a lattice, which cannot see all that its bed will meet. So where the bed fails, the
// search is made again, more warily and round that place.

#include "place/country/highway.hpp"

#include <algorithm>

#include "place/by_hand/drawn_roads.hpp"
#include "place/roads/curve.hpp"
#include "place/roads/route_search.hpp"

namespace knoll::country {
namespace {

using Feet = std::vector<DVec3>;
using OrObstacle = tl::expected<Feet, Obstacle>;

/// The ground on which one leg of a highway is searched for.
class LegSearch {
 public:
  /// `room_at` tells how far a foot is inside the ground that the leg may use, which is within `leeway` of its line.
  LegSearch(const CountryPlan& plan, const RoadJob& job, const std::array<DVec3, 2>& ends, double leeway,
            const std::function<double(const DVec3&)>& room_at)
      : job_(job),
        frame_(frame_on(job.land.space, foot_below(job.land.space, (ends[0] + ends[1]) / 2.0))),
        ends_{frame_.point_of(ends[0]), frame_.point_of(ends[1])},
        lattice_(length(ends[1] - ends[0]) / 2 + leeway, plan.step_for(length(ends[1] - ends[0]))),
        heights_(lattice_.size()),
        costs_(lattice_.size(), -1) {
    const bool is_rough = length(ends[1] - ends[0]) > plan.longest_leg();
    const double margin = job.core() + (is_rough ? 0.3 : 1) * lattice_.step();
    std::vector<std::size_t> nodes;
    std::vector<RoadProbe> probes;
    Feet feet;
    const auto probe = [&] {
      if (!feet.empty()) std::ranges::copy(job.land.probe(feet, is_rough ? 2 * step() : 0), std::back_inserter(probes));
      feet.clear();
    };
    // The room changes by at most a metre in a metre, so one answer holds for several nodes of a row.
    double room = 0;
    double slack = 0;
    for (std::size_t node = 0, column = 0; node < lattice_.size(); ++node) {
      const DVec2 point = lattice_.point(node);
      slack -= 1.1 * step();
      if (column == 0 || slack <= 0) {
        room = room_at(frame_.place(point, 0));
        slack = std::fabs(room - margin);
      }
      column = column + 1 < lattice_.side() ? column + 1 : 0;
      // On a hillside a way has to leave along the contour, which is the rim of the precinct.
      const bool hugs_rim =
          room < margin && steps_to_end(point) < 6 && room_at(frame_.place(point, 0)) > 1.6 * job.core();
      if (!is_at_end(point) && ((room < margin && !hugs_rim) || is_taken(frame_.place(point, 0), margin))) continue;
      nodes.push_back(node);
      feet.push_back(frame_.place(point, 0));
      // Small batches need little working memory.
      if (feet.size() == 1024) probe();
    }
    probe();
    price(nodes, probes);
  }

  [[nodiscard]] double step() const { return lattice_.step(); }

  /// Has the way begin (`end` 0) or finish at a level that need not be the ground's.
  void fix_level(std::size_t end, double level) {
    lattice_.around(ends_[end], 1.6 * step(), [&](std::size_t node) {
      if (is_at_end(lattice_.point(node))) heights_[node] = static_cast<float>(level);
    });
  }

  /// `wariness` rises from 0 with each attempt.
  OrObstacle find(const std::optional<DVec3>& way, std::span<const DVec3> shunned, double wariness) const {
    if (!is_joined()) return tl::unexpected(has_wide_water_ ? Obstacle::water : Obstacle::cliffs);
    std::vector<float> costs = costs_;
    for (const DVec3& foot : shunned) {
      lattice_.around(frame_.point_of(foot), 2 * step(),
                      [&](std::size_t node) { costs[node] += costs[node] > 0 ? 40.0F : 0; });
    }
    std::optional<DVec2> heading;
    if (way) heading = unit(frame_.point_of(frame_.place(ends_[0], 0) + *way) - ends_[0]);
    // Smoothing shortens the line, and so steepens it.
    RouteSearch search(lattice_, heights_, (0.8 - 0.1 * wariness) * job_.climb(), std::max(job_.pitch(), step() / 3));
    RouteSearch::Trip trip{ends_[0], heading, ends_[1], true, 600'000, 1.8};
    const auto cost_at = [&](std::size_t node) { return costs[node]; };
    planar::Line line;
    // A quick search that only discourages steep ground serves in all but the mountains.
    if (wariness == 0) {
      trip.tolerance = 0.5 * step();
      line = search.find(trip, cost_at);
      trip.tolerance = 0;
    }
    trip.max_cut = (1 - 0.5 * wariness) * job_.settings.max_cut;
    if (line.empty()) line = search.find(trip, cost_at);
    Feet feet(line.size());
    std::ranges::transform(line, feet.begin(), [&](const DVec2& point) { return frame_.place(point, 0); });
    return feet.empty() ? OrObstacle(tl::unexpected(Obstacle::cliffs)) : feet;
  }

 private:
  [[nodiscard]] double steps_to_end(const DVec2& point) const {
    return std::min(length(point - ends_[0]), length(point - ends_[1])) / step();
  }
  [[nodiscard]] bool is_at_end(const DVec2& point) const { return steps_to_end(point) < 1.6; }

  [[nodiscard]] bool is_taken(const DVec3& foot, double margin) const {
    const RoadLand& land = job_.land;
    return room_on_map(land.space, foot) < margin || land.towns->clearance(foot) < margin ||
           land.building_at(foot, margin) != nullptr;
  }

  /// A road is dear along a hillside, and dearer in and beside water, so that it crosses rivers seldom and squarely.
  void price(std::span<const std::size_t> nodes, const std::vector<RoadProbe>& probes) {
    std::vector<bool> is_dry(lattice_.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      heights_[nodes[i]] = static_cast<float>(probes[i].is_wet ? probes[i].water : probes[i].altitude);
      is_dry[nodes[i]] = !probes[i].is_wet;
      costs_[nodes[i]] = 1;
    }
    const std::vector<float> offshore = lattice_.distances_to(is_dry);
    std::vector<float> costs = costs_;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const std::size_t node = nodes[i];
      double slope = 0;
      lattice_.beside(node, [&](std::size_t other) {
        if (costs_[other] > 0) slope = std::max(slope, std::fabs(heights_[other] - heights_[node]) / step());
      });
      const double cut = slope * job_.core() / job_.settings.max_cut;
      const double room = probes[i].is_wet ? 0 : probes[i].room - job_.core();
      const double water = room < 0.5 * step() ? 14 : (room < 1.2 * step() ? 2 : 0);
      const bool is_too_wide = offshore[node] > job_.settings.max_bridge / 2;
      has_wide_water_ = has_wide_water_ || is_too_wide;
      costs[node] = static_cast<float>(is_too_wide ? -1 : 1 + 2 * slope * slope + 8 * cut * cut + water);
    }
    costs_ = std::move(costs);
  }

  /// A flood is far quicker than a search that fails.
  [[nodiscard]] bool is_joined() const {
    std::vector<bool> is_seen(lattice_.size());
    for (std::vector open{lattice_.nearest(ends_[0])}; !open.empty();) {
      const std::size_t node = open.back();
      open.pop_back();
      lattice_.beside(node, [&](std::size_t other) {
        if (costs_[other] > 0 && !is_seen[other]) open.push_back(other);
        is_seen[other] = true;
      });
    }
    return is_seen[lattice_.nearest(ends_[1])];
  }

  const RoadJob& job_;
  PlanFrame frame_;
  std::array<DVec2, 2> ends_;
  planar::Lattice lattice_;
  std::vector<float> heights_;
  std::vector<float> costs_;  ///< As `RouteSearch` takes them.
  bool has_wide_water_ = false;
};

class HighwayPlanner {
 public:
  HighwayPlanner(const CountryPlan& plan, const Link& link, const Territory& territory, const RoadJob& job,
                 const std::array<HighwayGate, 2>& gates)
      : plan_(plan),
        territory_(territory),
        job_(job),
        gates_(gates),
        ends_{beyond(gates[0]), beyond(gates[1])},
        whole_(plan, job, ends_, plan.leeway_for(link.span()),
               [&](const DVec3& foot) { return territory.room_at(foot); }) {
    for (std::size_t end = 0; end < 2; ++end) whole_.fix_level(end, gates[end].level);
  }

  tl::expected<Ribbon, Obstacle> plan() {
    constexpr int attempts = 5;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      const OrObstacle feet = course(static_cast<double>(attempt) / (attempts - 1));
      if (!feet) return tl::unexpected(feet.error());
      const auto astray = std::ranges::find_if(*feet, [&](const DVec3& foot) { return is_astray(foot); });
      OrFault<Ribbon> bed = astray == feet->end() ? bed_of(job_, *feet) : tl::unexpected(RoadFault{*astray, {}, {}});
      if (bed && bed->reach() <= plan_.bank) return std::move(*bed);
      shunned_.push_back(bed ? std::ranges::max(bed->points(), {}, &Ribbon::Point::bank).foot : bed.error().foot);
      // No other way avoids a place that has now failed twice.
      if (attempt > 1 && length(shunned_.back() - shunned_[shunned_.size() - 2]) < job_.core()) break;
    }
    return tl::unexpected(obstacle_at(job_, shunned_.back()));
  }

 private:
  /// A highway runs straight from a gate to here.
  [[nodiscard]] DVec3 beyond(const HighwayGate& gate) const {
    return foot_below(job_.land.space, gate.foot + gate.way * (3 * job_.core()));
  }

  [[nodiscard]] bool is_astray(const DVec3& foot) const {
    if (std::min(length(foot - gates_[0].foot), length(foot - gates_[1].foot)) < 2 * job_.core()) return false;
    return territory_.room_at(foot) < job_.core() || job_.land.towns->clearance(foot) < job_.core() ||
           job_.land.building_at(foot, job_.core()) != nullptr || room_on_map(job_.land.space, foot) < job_.core();
  }

  /// Finds a rough way again on finer ground, between dry places along it.
  [[nodiscard]] OrObstacle in_legs(const Feet& rough, double wariness) const {
    const auto leg_points = static_cast<std::size_t>(0.4 * plan_.longest_leg() / length(rough[1] - rough[0])) + 1;
    const std::vector<RoadProbe> probes = job_.land.probe(rough, 0);
    const auto suits = [&](std::size_t i) {
      return !probes[i].is_wet && probes[i].room > 4 * job_.core() && territory_.room_at(rough[i]) > 4 * job_.core();
    };
    Feet feet{rough[0]};
    for (std::size_t first = 0, last = 0; first + 1 < rough.size(); first = last) {
      last = first + 3 * leg_points / 2 < rough.size() ? first + leg_points : rough.size() - 1;
      while (last + 1 < rough.size() && last < first + 2 * leg_points && !suits(last)) ++last;
      const std::array ends{feet.back(), rough[last]};
      const double leeway = 0.4 * length(rough[1] - rough[0]) * static_cast<double>(last - first) + 10 * job_.core();
      LegSearch search(plan_, job_, ends, leeway, [&](const DVec3& foot) {
        return std::min(territory_.room_at(foot), leeway - distance_to_segment(foot, ends[0], ends[1]));
      });
      if (first == 0) search.fix_level(0, gates_[0].level);
      if (last + 1 == rough.size()) search.fix_level(1, gates_[1].level);
      const DVec3 way = first == 0 ? gates_[0].way : unit(feet.back() - feet[feet.size() - 2]);
      const OrObstacle leg = search.find(way, shunned_, wariness);
      if (!leg) return leg;
      feet.insert(feet.end(), leg->begin() + 1, leg->end());
    }
    return feet;
  }

  [[nodiscard]] OrObstacle course(double wariness) const {
    OrObstacle found = length(ends_[1] - ends_[0]) < 4 * whole_.step() ? Feet(ends_.begin(), ends_.end())
                                                                       : whole_.find(gates_[0].way, shunned_, wariness);
    if (found && length(ends_[1] - ends_[0]) > plan_.longest_leg()) found = in_legs(*found, wariness);
    if (!found) return found;
    // The curve rounds the corner at each end, for which it needs room.
    std::erase_if(*found, [&](const DVec3& foot) {
      return std::min(length(foot - ends_[0]), length(foot - ends_[1])) < 3 * job_.core();
    });
    found->insert(found->begin(), {gates_[0].foot, ends_[0]});
    found->insert(found->end(), {ends_[1], gates_[1].foot});
    return curve_through(job_.land.space, *found, job_.pitch());
  }

  const CountryPlan& plan_;
  const Territory& territory_;
  const RoadJob& job_;
  std::array<HighwayGate, 2> gates_;
  std::array<DVec3, 2> ends_;
  LegSearch whole_;
  Feet shunned_;
};

}  // namespace

Highway plan_highway(const CountryPlan& plan, const Link& link, const Territory& territory, const Settlement& from,
                     const Settlement& to) {
  if (plan.is_drawn(link.from.key, link.to.key)) return Works();
  const auto& start = from.gate_toward(link.to.key);
  const auto& end = to.gate_toward(link.from.key);
  if (!start || !end) return tl::unexpected(start ? end.error() : start.error());
  const RoadLand land = plan.land.for_roads();
  Roads roads(land.cell);
  const Ball around{(link.from.foot + link.to.foot) / 2.0, link.span() / 2 + plan.leeway_for(link.span())};
  for (const std::span<const RoadSet> sets :
       {std::span(plan.land.roads->sets()), std::span(from.works.roads).subspan(from.borrowed),
        std::span(to.works.roads).subspan(to.borrowed)}) {
    for (RoadSet set : sets) {
      for (RoadLine& line : set.lines) std::ranges::fill(line.junctions, 0);
      if (set.bounds.touches(around)) roads.add(std::move(set));
    }
  }
  const Random seed = link.from.seed.with(link.to.seed.bits);
  const RoadJob job{plan.road, land, roads, seed, {true, true}};
  tl::expected<Ribbon, Obstacle> bed = HighwayPlanner(plan, link, territory, job, {*start, *end}).plan();
  if (!bed) return tl::unexpected(bed.error());
  Works works;
  works.lay(job, std::move(*bed), roads, roads.sets().size());
  for (const Settlement* own : {&from, &to}) {
    if (own->towns != land.towns) works.earthworks[0] = outside_towns(works.earthworks[0], own->towns);
  }
  RoadSet& set = works.roads.emplace_back(roads.sets().back());
  publish(set, plan, seed);
  set.lines[0].junctions.front() = start->junction;
  set.lines[0].junctions.back() = end->junction;
  return works;
}

}  // namespace knoll::country
