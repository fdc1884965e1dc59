#include "world/query/settlements.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/float_mode.hpp"
#include "place/country/journeys.hpp"
#include "place/roads/curve.hpp"
#include "place/town/town.hpp"
#include "world/query/queries.hpp"
#include "world/query/roads.hpp"
#include "world/stages.hpp"

namespace knoll {
namespace {

/// The towns that do not repeat.
std::vector<SettlementInfo> fixed_settlements(const World& world) {
  std::vector<SettlementInfo> found;
  for (const auto& town : world.compiled().towns->all()) {
    if (town->objects.empty()) continue;
    found.push_back({country::seed_of_fixed_town(town->name).bits, town->name, world.scale().to_game(middle_of(*town)),
                     world.scale().to_game(town->metrics.radius), town->grading.lots().size()});
  }
  return found;
}

SettlementInfo repeated_settlement(const World& world, const country::Node& node) {
  const Country& country = *world.compiled().country;
  const auto record = country.record(node);
  return {node.seed.bits, country.plan().kinds[node.key.rank - 1].settings.name, world.scale().to_game(record->middle),
          world.scale().to_game(node.radius), record->buildings};
}

/// The nodes in some boxes that are meant for a town.
std::vector<country::Node> town_nodes_under(const World& world, std::span<const CellBox> boxes) {
  std::vector<country::Node> found;
  const Country* const country = world.compiled().country.get();
  for (std::size_t i = 0; country != nullptr && i < boxes.size(); ++i) {
    for (const CellBox& part : world.domain().split(boxes[i], 4 * country->plan().pitch / world.domain().cell())) {
      const Selection selection = world.domain().select(part);
      std::ranges::copy_if(country->siting().towns_near(selection.around.centre, selection.around.radius),
                           std::back_inserter(found),
                           [&](const country::Node& node) { return selection.contains(node.foot); });
    }
  }
  return found;
}

DVec3 recipe_foot_of(const World& world, const DVec3& point) {
  return foot_below(world.domain().space(), world.scale().to_recipe(point));
}

/// The town that is nearest to a foot, if it is on the network.
std::optional<country::RouteEnd> route_end_at(const World& world, const DVec3& foot) {
  const Country& country = *world.compiled().country;
  const auto apart = [&](const DVec3& middle) { return length(foot_below(country.plan().land.space, middle) - foot); };
  double least = 4 * country.plan().pitch;
  std::optional<country::RouteEnd> end;
  for (const country::Node& node : country::nearest_towns(country, foot, least, 1)) {
    end = {node, country.record(node)->middle};
    least = apart(end->middle);
  }
  const auto& towns = world.compiled().towns->all();
  for (std::size_t i = 0; i < towns.size(); ++i) {
    if (towns[i]->objects.empty() || apart(middle_of(*towns[i])) >= least) continue;
    least = apart(middle_of(*towns[i]));
    const std::optional<country::Node> node = country::node_for_fixed_town(country, i);
    end = node ? std::optional(country::RouteEnd{*node, middle_of(*towns[i])}) : std::nullopt;
  }
  return end;
}

Diagnostic town_warning(std::string message, std::string hint) {
  return {.message = std::move(message), .hint = std::move(hint), .severity = Severity::warning};
}

/// Warns of each kind of town that mostly did not fit where it was meant to be.
void warn_of_missing_towns(const Country& country, std::span<const country::Node> nodes, Diagnostics& warnings) {
  for (std::size_t kind = 0; kind < country.plan().kinds.size(); ++kind) {
    std::size_t all = 0;
    std::vector<std::string> whys;
    for (const country::Node& node : nodes) {
      if (node.key.rank != kind + 1) continue;
      ++all;
      if (const auto record = country.record(node); !record->why_short.empty()) whys.push_back(record->why_short);
    }
    if (whys.size() < 2 || 4 * whys.size() < all) continue;
    warnings.push_back(town_warning(fmt::format("only {} of {} towns of '{}' have their 'min_buildings'",
                                                all - whys.size(), all, country.plan().kinds[kind].settings.name),
                                    whys[0]));
  }
}

}  // namespace

Result<std::vector<SettlementInfo>> nearest_settlements(const World& world, const DVec3& point, double distance,
                                                        std::size_t count) {
  const ExactFloatMode mode;
  if (const Status status = check_points(world, std::array{point}); !status) return failure(status);
  if (!(distance >= 0)) return failure(fmt::format("a distance must be 0 or more, not {}", distance));
  std::vector<SettlementInfo> found = fixed_settlements(world);
  if (const Country* const country = world.compiled().country.get()) {
    // A town's streets need not pass through the very middle of its site, so a few more are looked at.
    const double reach = std::min(world.scale().to_recipe(distance) + country->siting().widest_precinct(),
                                  Country::widest_query / 2 * country->plan().pitch);
    const std::size_t more = count > 0 ? std::min<std::size_t>(count, 1U << 20U) + 1 : 0;
    for (const country::Node& node : country::nearest_towns(*country, recipe_foot_of(world, point), reach, more)) {
      if (node.key.rank > 0) found.push_back(repeated_settlement(world, node));
    }
  }
  const auto apart = [&, &domain = world.domain()](const SettlementInfo& own) {
    return length(domain.anchor(own.position) - domain.anchor(point));
  };
  std::erase_if(found, [&](const SettlementInfo& own) { return apart(own) > distance; });
  std::ranges::stable_sort(found, {}, apart);
  found.resize(std::min(found.size(), count));
  return found;
}

std::vector<SettlementInfo> settlements_under(const World& world, std::span<const CellBox> boxes) {
  const ExactFloatMode mode;
  std::vector<SettlementInfo> found = fixed_settlements(world);
  std::erase_if(found, [&](const SettlementInfo& own) {
    return std::ranges::none_of(boxes, [&](const CellBox& box) {
      return world.domain().select(box).contains(world.scale().to_recipe(own.position));
    });
  });
  for (const country::Node& node : town_nodes_under(world, boxes)) {
    if (node.key.rank > 0 && world.compiled().country->record(node)->buildings > 0)
      found.push_back(repeated_settlement(world, node));
  }
  return found;
}

Result<RoadLine> route_between(const World& world, const DVec3& from, const DVec3& to) {
  const ExactFloatMode mode;
  if (const Status status = check_points(world, std::array{from, to}); !status) return failure(status);
  const Country* const country = world.compiled().country.get();
  if (country == nullptr) return failure("this world has no highways", "give one of its towns 'every'");
  const std::array feet{recipe_foot_of(world, from), recipe_foot_of(world, to)};
  if (const double most = Country::widest_query * country->plan().pitch; length(feet[1] - feet[0]) > most) {
    return failure(fmt::format("the ends of a route may be at most {:.0f} m apart", world.scale().to_game(most)),
                   "ask for it in parts");
  }
  const std::optional<country::RouteEnd> start = route_end_at(world, feet[0]);
  const std::optional<country::RouteEnd> end = route_end_at(world, feet[1]);
  if (!start || !end) return RoadLine();
  return line_in_game_metres(country::route_between(*country, *start, *end), world.scale());
}

Diagnostics town_shortfalls_under(const World& world, std::span<const CellBox> boxes) {
  const ExactFloatMode mode;
  Diagnostics warnings;
  const Country* const country = world.compiled().country.get();
  if (country == nullptr) return warnings;
  const std::vector<country::Node> nodes = town_nodes_under(world, boxes);
  warn_of_missing_towns(*country, nodes, warnings);
  if (country->plan().highways.mute) return warnings;
  const auto warn = [&](const Town& town, std::string_view why, std::string hint) {
    const std::string place = place_text(world.domain().space(), world.scale().to_game(town.frame.origin));
    warnings.push_back(
        town_warning(fmt::format("the town '{}' at {} is cut off by {}", town.name, place, why), std::move(hint)));
  };
  country::CutOffFinder finder(*country);
  for (const country::Node& node : nodes) {
    if (country->record(node)->buildings == 0) continue;
    const auto [why, together, is_remote] = finder.judge(node);
    if (why.empty()) continue;
    warn(*country->settlement(node)->joined[0],
         together > 1 ? fmt::format("{}, in a group of {} towns", why, together) : why,
         is_remote ? fmt::format("no highway spans over {:.0f} m or much open water; widen the towns' 'zone', or make "
                                 "'every' larger",
                                 country->plan().longest)
                   : "raise 'highways.max_bridge', 'highways.max_grade' or 'highways.max_cut'");
  }
  const auto& towns = world.compiled().towns->all();
  for (std::size_t i = 0; i < towns.size(); ++i) {
    const auto holds = [&](const CellBox& box) { return world.domain().select(box).contains(towns[i]->frame.origin); };
    if (!towns[i]->objects.empty() && !country::node_for_fixed_town(*country, i) && std::ranges::any_of(boxes, holds))
      warn(*towns[i], "the ground or the buildings between it and the next town",
           "move them apart, or draw a road between them");
  }
  return warnings;
}

Status check_country_area(const World& world, std::span<const CellBox> boxes) {
  const Country* const country = world.compiled().country.get();
  if (country == nullptr) return {};
  double area = 0;
  for (const CellBox& box : boxes) area += box.u.width() * box.v.width();
  const double side = Country::widest_query * country->plan().pitch;
  if (std::sqrt(area) * world.domain().cell() <= side) return {};
  return failure("this area has too many towns and highways to plan at once",
                 fmt::format("keep it within {:.0f} m square", world.scale().to_game(side)));
}

}  // namespace knoll
