#include "place/country/plan.hpp"

#include <algorithm>
#include <map>

#include "base/exact.hpp"
#include "base/segment.hpp"
#include "place/town/survey.hpp"

namespace knoll::country {
namespace {

/// For each set of roads, a number that it shares with those that it leads to. The towns' streets come first.
std::vector<std::size_t> groups_of(const Roads& roads) {
  std::vector<std::size_t> groups;
  std::map<std::uint32_t, std::size_t> first_sets;
  for (const RoadSet& set : roads.sets()) {
    const std::size_t own = groups.size();
    groups.push_back(own);
    for (const RoadLine& line : set.lines) {
      for (const std::uint32_t junction : line.junctions) {
        if (junction == 0) continue;
        const std::size_t other = groups[first_sets.try_emplace(junction, own).first->second];
        if (other != own) std::ranges::replace(groups, other, own);
      }
    }
  }
  return groups;
}

}  // namespace

CountryPlan::CountryPlan(CountryLand ground, std::vector<TownKind> towns, const HighwaySettings& given,
                         Random world_seed)
    : land(std::move(ground)),
      kinds(std::move(towns)),
      highways(given),
      road{.name = "highway",
           .route = true,
           .width = given.width,
           .paving = given.paving,
           .max_grade = given.max_grade,
           .max_cut = given.max_cut,
           .max_bridge = given.max_bridge},
      seed(world_seed.with("highways")),
      groups(groups_of(*land.roads)) {
  double density = 0;
  for (const TownKind& kind : kinds) density += 1 / (*kind.settings.every * *kind.settings.every);
  pitch = 1 / std::sqrt(density);
  const RoadLand own = land.for_roads();
  const RoadJob job{road, own, *land.roads, seed};
  core = job.core();
  climb = job.climb();
  // Highways keep this far from other towns, so between near towns it has a limit.
  bank = core + 2 * own.cell + 3 + std::min(4.4 * given.max_cut, std::max(66.0, pitch / 12));
  coarsest_cell = std::max({coarsest_cell, 2.5 * given.width, own.cell});
  for (const TownKind& kind : kinds)
    coarsest_cell =
        std::max(coarsest_cell, 2.5 * town::TownMetrics(kind.settings, {}, own.cell, own.diagonal).road_width);
  // However near together the towns are, a chunk plans only a few, and a site looks no further than the next.
  coarsest_cell = std::max(std::min(coarsest_cell, land.is_draft ? 0 : pitch / 16), own.cell);
  land.sight = std::min(land.sight, pitch);
  // A link is planned on one map, which is true only over a part of a planet.
  longest = std::min({2.1 * pitch, 30'000.0, land.space.radius > 0 ? 0.8 * land.space.radius : 1e30});
}

bool CountryPlan::is_drawn(const Town& a, const Town& b) const {
  const auto group_of = [&, &all = land.towns->all()](const Town& town) {
    return groups[static_cast<std::size_t>(std::ranges::find(all, &town, [](const auto& own) { return own.get(); }) -
                                           all.begin())];
  };
  return group_of(a) == group_of(b);
}

std::vector<PlanCell> CountryPlan::cells_near(const PlanGrid& grid, const DVec3& foot, double distance) const {
  const ChartPoint place = land.chart->place_of(foot);
  std::vector<PlanCell> cells;
  for (const ChartRect& rect : land.chart->around({place.face, {place.u, place.u}, {place.v, place.v}}, distance))
    std::ranges::copy(grid.cells_under(rect), std::back_inserter(cells));
  return cells;
}

double distance_to_segment(const DVec3& point, const DVec3& from, const DVec3& to) {
  return distance_from_segment(point - from, to - from);
}

}  // namespace knoll::country
