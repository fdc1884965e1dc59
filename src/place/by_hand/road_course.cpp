// Where a drawn road runs.

#include <fmt/format.h>

#include "place/by_hand/road_plan.hpp"
#include "place/roads/curve.hpp"
#include "place/roads/route_search.hpp"
#include "place/town/town.hpp"
#include "place/town/towns.hpp"

namespace knoll {
namespace {

/// The town that has a building within `distance` of a foot, if any.
const Town* town_built_at(const Towns& towns, const DVec3& foot, double distance) {
  for (const auto& town : towns.all()) {
    const DVec2 point = town->frame.point_of(foot);
    const auto is_near = [&](const town::Lot& lot) { return lot.plot.distance_to(point) < distance; };
    if (town->grading.clearance(point) < distance && std::ranges::any_of(town->grading.lots(), is_near))
      return town.get();
  }
  return nullptr;
}

/// The way from one of a town's streets out toward a foot: a point of the street, and then one beyond the town. It
/// passes no building and no other street, and starts as near to `end` as that allows. It leaves its street at an
/// angle of at least this `sine`, and is empty if it cannot.
std::vector<DVec3> way_out_of(const RoadJob& job, const Town& town, const DVec3& end, const DVec3& next, double sine) {
  const DVec2 from = town.frame.point_of(end);
  const DVec2 goal = town.frame.point_of(next);
  const std::vector<town::Node>& nodes = town.network.nodes;
  std::vector<double> costs(nodes.size());
  std::ranges::transform(nodes, costs.begin(), [&](const town::Node& node) {
    return length(node.point - from) + 0.5 * length(node.point - goal) - (node.links.size() == 1 ? 8 * job.core() : 0);
  });
  const auto foot_at = [&](const DVec2& point) { return foot_below(job.land.space, town.frame.place(point, 0)); };
  const town::RoadBed& bed = town.grading.bed();
  for (const std::uint32_t index : planar::order_of(costs)) {
    const DVec2& start = nodes[index].point;
    const double span = std::min(length(goal - start), 2 * town.metrics.reach());
    const DVec2 way = unit(goal - start);
    double out = 0;
    bool is_clear = true;
    for (int step = 1; step * job.pitch() < span && is_clear; ++step) {
      const double along = step * job.pitch();
      const DVec2 point = start + way * along;
      if (town.grading.clearance(point) > job.core()) continue;
      out = along;
      const double gap = std::min(sine * along - town.metrics.verge(true) - 1, 2 * sine * job.core());
      is_clear = bed.lattice.sample(bed.gaps, point) >= gap &&
                 town_built_at(*job.land.towns, foot_at(point), job.core() + town.metrics.apron / 2) == nullptr;
    }
    if (!is_clear) continue;
    if (out < job.core() || out > span - 4 * job.core()) return {foot_at(start)};
    return {foot_at(start), foot_at(start + way * (out / 2)), foot_at(start + way * out)};
  }
  return {};
}

/// Moves the first of a road's feet onto a street or an earlier road that it is near.
void join_start(const RoadJob& job, std::vector<DVec3>& controls) {
  const DVec3 end = controls[0];
  for (const auto& town : job.land.towns->all()) {
    const auto is_in = [&](const DVec3& foot) {
      return town->grading.clearance(town->frame.point_of(foot)) < 2 * job.core();
    };
    if (!is_in(end) || town->network.nodes.empty()) continue;
    if (is_in(controls[1])) {
      const DVec2 point = town->frame.point_of(end);
      const town::Node nearest =
          std::ranges::min(town->network.nodes, {}, [&](const town::Node& node) { return length(node.point - point); });
      controls[0] = foot_below(job.land.space, town->frame.place(nearest.point, 0));
      return;
    }
    // Traffic has to double back where a road leaves at a sharp angle, so that is the last resort.
    std::vector<DVec3> way = way_out_of(job, *town, end, controls[1], 0.93);
    if (way.empty()) way = way_out_of(job, *town, end, controls[1], 0.5);
    if (!way.empty()) controls.insert(controls.erase(controls.begin()), way.begin(), way.end());
    return;
  }
  double least = 1e30;
  for (const RoadSet& set : job.earlier.sets()) {
    const double reach = set.width / 2 + 2 * job.settings.width + job.core();
    if (!set.bounds.touches({end, reach})) continue;
    for (const RoadLine& line : set.lines) {
      for (const DVec3& point : line.points) {
        const DVec3 foot = foot_below(job.land.space, point);
        if (length(foot - end) >= std::min(least, reach) || length(foot - controls[1]) < job.pitch()) continue;
        least = length(foot - end);
        controls[0] = foot;
      }
    }
  }
}

/// The feet of an easy way from the last of `before` to another, or none. It keeps off the road so far.
std::vector<DVec3> routed_leg(const RoadJob& job, std::span<const DVec3> before, const DVec3& to) {
  const DVec3& from = before.back();
  const Space& space = job.land.space;
  const PlanFrame frame = frame_on(space, foot_below(space, (from + to) / 2.0));
  const DVec2 start = frame.point_of(from);
  const DVec2 goal = frame.point_of(to);
  const double reach = 0.9 * length(goal - start) + 16 * job.core();
  const planar::Lattice lattice(reach, std::max(2 * job.core(), reach / 80));
  if (length(goal - start) < 4 * lattice.step()) return {from, to};
  std::vector<DVec3> feet(lattice.size());
  for (std::size_t node = 0; node < feet.size(); ++node) feet[node] = frame.place(lattice.point(node), 0);
  const std::vector<RoadProbe> probes = job.land.probe(feet, lattice.step());
  std::vector<float> heights(feet.size());
  std::ranges::transform(probes, heights.begin(), [](const RoadProbe& probe) {
    return static_cast<float>(probe.is_wet ? probe.water : probe.altitude);
  });
  std::vector<float> costs(feet.size());
  for (const DVec3& foot : before) {
    const DVec2 point = frame.point_of(foot);
    if (std::min(length(point - start), length(point - goal)) < 3 * lattice.step() || length(point) > reach) continue;
    lattice.around(point, lattice.step(), [&](std::size_t node) { costs[node] = 40; });
  }
  const auto cost_at = [&](std::size_t node) -> double {
    if (costs[node] != 0) return costs[node];
    double steepest = 0;
    lattice.beside(node, [&](std::size_t other) {
      steepest = std::max<double>(steepest, std::fabs(heights[other] - heights[node]));
    });
    const double cut = steepest / lattice.step() * job.core() / job.settings.max_cut;
    const bool is_wet = probes[node].is_wet || probes[node].room < job.core();
    const bool is_at_end = std::min(length(feet[node] - from), length(feet[node] - to)) < 2 * lattice.step();
    const bool is_barred = room_on_map(space, feet[node]) < job.core() || (is_wet && job.settings.max_bridge == 0) ||
                           job.land.towns->clearance(feet[node]) < job.core() ||
                           (job.bounds && !job.bounds->touches({feet[node], 0}));
    return costs[node] = static_cast<float>(is_barred && !is_at_end ? -1 : 1 + 8 * cut * cut + (is_wet ? 12 : 0));
  };
  // Smoothing shortens the line, and so steepens it.
  RouteSearch search(lattice, heights, 0.85 * job.climb(), std::max(job.pitch(), lattice.step() / 4));
  RouteSearch::Trip trip{start, {}, goal, true, 1'000'000, 1.05};
  planar::Line line = search.find(trip, cost_at);
  trip.max_cut = 0.9 * job.settings.max_cut;
  if (!search.can_keep_grade(line, trip.max_cut)) {
    if (planar::Line winding = search.find(trip, cost_at); !winding.empty()) line = std::move(winding);
  }
  std::vector<DVec3> leg(line.size());
  std::ranges::transform(line, leg.begin(), [&](const DVec2& point) { return frame.place(point, 0); });
  return leg;
}

OrFault<std::vector<DVec3>> routed(const RoadJob& job, std::span<const DVec3> controls) {
  std::vector<DVec3> feet{controls[0]};
  for (std::size_t i = 1; i < controls.size(); ++i) {
    const Towns& towns = *job.land.towns;
    const bool is_in_town = std::min(towns.clearance(controls[i - 1]), towns.clearance(controls[i])) <= 0;
    std::vector<DVec3> leg =
        is_in_town ? std::vector{controls[i - 1], controls[i]} : routed_leg(job, feet, controls[i]);
    if (leg.empty()) {
      return tl::unexpected(RoadFault{controls[i - 1], "no way leads on to " + place_text(job.land.space, controls[i]),
                                      "add a point on the way round what lies between, or raise 'max_bridge'"});
    }
    // The curve rounds the corner at a point, for which it needs room.
    std::erase_if(leg, [&](const DVec3& foot) {
      return std::min(length(foot - controls[i - 1]), length(foot - controls[i])) < 3 * job.core();
    });
    feet.insert(feet.end(), leg.begin(), leg.end());
    feet.push_back(controls[i]);
  }
  return curve_through(job.land.space, feet, job.pitch());
}

}  // namespace

const std::string* RoadLand::building_at(const DVec3& foot, double distance) const {
  for (const auto& [name, plot] : buildings) {
    const DVec3 point = foot + (plot.origin - foot_below(space, plot.origin));
    if (length(point - plot.origin) <= plot.reach() + distance && plot.distance_to(point) <= distance) return &name;
  }
  return nullptr;
}

double RoadJob::climb() const { return 0.995 * sin_degrees(settings.max_grade) / cos_degrees(settings.max_grade); }

double RoadJob::stretch(double altitude) const {
  return land.space.radius > 0 ? std::max(1 + altitude / land.space.radius, 0.1) : 1;
}

OrFault<std::vector<DVec3>> course_of(const RoadJob& job, std::vector<DVec3> controls) {
  if (controls.size() > 3 && length(controls.front() - controls.back()) < job.settings.width) {
    controls.back() = controls.front();
  } else {
    for (int end = 0; end < 2; ++end) {
      join_start(job, controls);
      std::ranges::reverse(controls);
    }
  }
  if (controls.size() == 2 && length(controls[0] - controls[1]) < job.pitch())
    return tl::unexpected(RoadFault{controls[0], "both of its ends are at one place", "move them apart"});
  OrFault<std::vector<DVec3>> feet =
      job.settings.route ? routed(job, controls) : curve_through(job.land.space, controls, job.pitch());
  // A road that is drawn to a building stops at its wall.
  for (int end = 0; feet && end < 2; ++end) {
    while (feet->size() > 2 && job.land.building_at(feet->back(), 0) != nullptr) feet->pop_back();
    std::ranges::reverse(*feet);
  }
  for (std::size_t i = 0; feet && i < feet->size(); ++i) {
    const DVec3& foot = (*feet)[i];
    if (room_on_map(job.land.space, foot) < -job.half())
      return tl::unexpected(RoadFault{foot, "it swings off the map", "add a point there"});
    if (const Town* const town = town_built_at(*job.land.towns, foot, job.half())) {
      return tl::unexpected(RoadFault{foot, fmt::format("it runs into a building of '{}'", town->name),
                                      "lead it round the town, or end it there and start another on the far side"});
    }
  }
  return feet;
}

}  // namespace knoll
