#include "place/town/town.hpp"

#include <fmt/format.h>

#include "place/town/catalogue.hpp"
#include "place/town/layouts.hpp"
#include "place/town/lots.hpp"
#include "place/town/roads.hpp"

namespace knoll::town {
namespace {

struct Draft {
  Network network;
  RoadBed bed;
  std::vector<Lot> lots;
  Refusals refusals;
  std::size_t districts = 0;  ///< That have a building.
};

std::size_t districts_in(const std::vector<Lot>& lots, std::size_t all) {
  std::vector<bool> is_built(all);
  for (const Lot& lot : lots) is_built[lot.district] = true;
  return static_cast<std::size_t>(std::count(is_built.begin(), is_built.end(), true));
}

/// On a steep hillside the first street follows the contour.
double turn_for(const TownBrief& brief, const Survey& survey, const DVec2& heart, int attempt) {
  if (brief.settings.turn) return *brief.settings.turn;
  const DVec2 slope = survey.slope(heart, brief.gauge.block.y / 2);
  if (attempt == 0 && length(slope) > 0.7 * brief.gauge.climb()) return atan2_degrees(slope.x, slope.y);
  return brief.seed.with("turn").with(attempt).between(0, 360);
}

/// Tries smaller buildings, and then other streets, until there are enough.
Draft best_draft(const TownBrief& brief, const Survey& survey, const DVec2& heart) {
  constexpr int attempts = 5;
  const std::vector<District>& districts = brief.catalogue.districts;
  std::vector<double> shares(districts.size());
  std::ranges::transform(districts, shares.begin(), &District::share);
  const auto wanted = static_cast<std::size_t>(brief.settings.min_buildings);
  const auto merit = [&](const Draft& draft) {
    return std::tuple(std::min(draft.lots.size(), wanted), draft.districts, draft.lots.size());
  };
  Draft best;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const Random seed = brief.seed.with(attempt);
    const auto lay = brief.settings.layout == TownLayout::grid ? lay_grid : lay_organic;
    Draft draft;
    draft.network = lay(brief.gauge, survey, heart, turn_for(brief, survey, heart, attempt), seed.with("streets"));
    if (draft.network.links.empty()) continue;
    divide(draft.network, shares, brief.gauge, seed.with("districts"));
    draft.bed = RoadBed(brief.gauge, draft.network);
    for (const double thrift : {0.0, 0.3, 1.0}) {
      draft.refusals = {};
      draft.lots = find_lots({brief.gauge, survey, brief.frame, brief.probe_ground, draft.network, draft.bed, districts,
                              thrift, seed.with("lots")},
                             draft.refusals);
      draft.districts = districts_in(draft.lots, districts.size());
      if (draft.lots.size() >= wanted && draft.districts == districts.size()) return draft;
      if (best.network.links.empty() || merit(draft) > merit(best)) best = draft;
    }
  }
  return best;
}

/// Keeps the surface_points, one building in each district, and then mostly those near the heart.
void thin(Draft& draft, const TownBrief& brief) {
  const auto wanted = static_cast<std::size_t>(std::max<std::int64_t>(
      round_to_int(brief.settings.density * static_cast<double>(draft.lots.size())), brief.settings.min_buildings));
  std::vector<double> keys(draft.lots.size());
  std::vector<bool> is_seen(brief.catalogue.districts.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Lot& lot = draft.lots[i];
    keys[i] =
        length(lot.gate - draft.network.nodes[0].point) / brief.gauge.radius + brief.seed.with("thin").with(i).share();
    if (lot.is_landmark) keys[i] = -1;
    if (!is_seen[lot.district]) keys[i] = -2;
    is_seen[lot.district] = true;
  }
  std::vector<std::uint32_t> kept = order_of(keys);
  kept.resize(std::min(kept.size(), wanted));
  std::ranges::sort(kept);
  for (std::size_t i = 0; i < kept.size(); ++i) draft.lots[i] = draft.lots[kept[i]];
  draft.lots.resize(kept.size());

  if (draft.lots.empty()) return;
  // A grid keeps the sides of its blocks. Dropping one road joins others end to end, hence the second round.
  const DVec2& block = brief.gauge.block;
  const double idle =
      brief.settings.layout == TownLayout::grid ? 1.3 * std::max(block.x, block.y) : 0.8 * std::min(block.x, block.y);
  for (int round = 0; round < 2; ++round) {
    std::vector<bool> is_needed(draft.network.links.size());
    for (const Lot& lot : draft.lots) is_needed[lot.link] = true;
    std::vector<std::uint32_t> renumbered;
    draft.network = draft.network.pruned(is_needed, idle, renumbered);
    for (Lot& lot : draft.lots) lot.link = renumbered[lot.link];
  }
}

std::string why_short(const Draft& draft, const Gauge& gauge, const Survey& survey) {
  double all = 0;
  double unsound = 0;
  double steep = 0;
  for (std::size_t node = 0; node < survey.lattice.size(); ++node) {
    const DVec2 point = survey.lattice.point(node);
    if (length(point) > gauge.radius) continue;
    ++all;
    if (survey.rooms[node] < survey.shore()) {
      ++unsound;
    } else if (length(survey.slope(point, gauge.core())) > gauge.climb()) {
      ++steep;
    }
  }
  if (unsound > 0.25 * all && unsound >= steep) {
    return fmt::format(
        "{:.0f}% of its ground is water, beyond an edge or another town's; move it, or widen its 'search'",
        100 * unsound / all);
  }
  if (steep > 0.25 * all || draft.refusals.steep > draft.refusals.crowded / 4) {
    return fmt::format(
        "{:.0f}% of its ground is steeper than its streets may be; raise 'max_cut' or 'max_grade', or give it a "
        "'search'",
        100 * steep / all);
  }
  if (gauge.apron > gauge.road_width)
    return fmt::format(
        "each building needs {:.3g} m of level ground all round; make 'spacing' finer, or 'block' and 'radius' larger",
        gauge.apron);
  return "its streets have no more room; make 'radius' larger, or fit 'block' to the buildings";
}

Diagnostics shortfalls_of(const Draft& draft, const TownBrief& brief, const Survey& survey) {
  Diagnostics found;
  const auto warn = [&](std::string message, const Path& path) {
    found.push_back({.message = std::move(message),
                     .hint = why_short(draft, brief.gauge, survey),
                     .path = path,
                     .severity = Severity::warning});
  };
  if (draft.lots.size() < static_cast<std::size_t>(brief.settings.min_buildings)) {
    warn(
        fmt::format("only {} of {} buildings of '{}' fit", draft.lots.size(), brief.settings.min_buildings, brief.name),
        brief.path / "min_buildings");
  }
  for (std::uint32_t i = 0; i < brief.catalogue.districts.size() && !draft.lots.empty(); ++i) {
    if (std::ranges::count(draft.lots, i, &Lot::district) > 0) continue;
    warn(fmt::format("no building fits in the district '{}' of '{}'", brief.catalogue.districts[i].name, brief.name),
         brief.path / "districts" / i);
  }
  return found;
}

Object object_at(const TownBrief& brief, const Stand& stand, std::uint32_t rule) {
  const Compass compass = brief.frame.compass(stand.point);
  const DVec2 right = left_of(stand.front);
  return {
      .id = brief.seed.with("ids").with(round_to_int(16 * stand.point.x)).with(round_to_int(16 * stand.point.y)).bits,
      .position = brief.frame.place(stand.point, stand.height),
      .rotation = rotation_of(compass.east * right.x - compass.north * right.y, compass.up, compass),
      .rule = rule};
}

void measure(Town& town, const Survey& survey) {
  town.heights = {1e30, -1e30};
  std::vector<DVec3> places;
  for (std::size_t node = 0; node < survey.lattice.size(); ++node) {
    const DVec2 point = survey.lattice.point(node);
    const Grade grade = town.grading.at(point);
    if (grade.weight == 0) continue;
    for (const double height : {grade.height, static_cast<double>(survey.heights[node])}) {
      town.heights = {std::min(town.heights.low, height), std::max(town.heights.high, height)};
      places.push_back(town.frame.place(point, height));
    }
  }
  if (places.empty()) places.push_back(town.frame.origin);
  town.bounds = ball_around(places);
  town.bounds.radius += 2 * survey.lattice.step();
}

}  // namespace

Town plan(const TownBrief& brief) {
  const Survey survey(brief.gauge, brief.frame, brief.probe_ground);
  const std::optional<DVec2> heart = find_heart(brief.gauge, survey);
  Draft draft = heart ? best_draft(brief, survey, *heart) : Draft();
  Town town{.name = brief.name, .frame = brief.frame, .gauge = brief.gauge, .bounds = {brief.frame.origin, 0}};
  town.shortfalls = shortfalls_of(draft, brief, survey);
  thin(draft, brief);
  if (draft.lots.empty()) return town;

  draft.bed.narrow_to(brief.gauge, draft.network);
  town.network = std::move(draft.network);
  town.grading = Grading(brief.gauge, brief.frame, survey, std::move(draft.bed), std::move(draft.lots));
  for (const Lot& lot : town.grading.lots())
    town.objects.push_back(object_at(brief, {lot.plot.centre, lot.plot.front, lot.height}, lot.rule));
  for (const Stand& lamp : brief.catalogue.lamp ? lamps_of(town, survey) : std::vector<Stand>())
    town.objects.push_back(object_at(brief, lamp, *brief.catalogue.lamp));
  town.roads = mesh_roads(town, survey, brief.seed.with("roads"));
  measure(town, survey);
  return town;
}

}  // namespace knoll::town
