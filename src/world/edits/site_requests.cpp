#include "world/edits/site_requests.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/float_mode.hpp"
#include "base/limits.hpp"
#include "world/edits/edits.hpp"
#include "world/edits/height_brush.hpp"
#include "world/heights/height_ground.hpp"
#include "world/query/queries.hpp"
#include "world/stages.hpp"

namespace knoll {
namespace {

Result<std::size_t> find_site_rule(const World& world, const std::string& name) {
  Names names;
  for (std::size_t index = 0; index < world.rules().size(); ++index) {
    const ObjectRule& rule = world.rules()[index];
    if (rule.sites == nullptr) continue;
    if (rule.name == name) return index;
    names.push_back(rule.name);
  }
  return failure(fmt::format("there is no site rule named '{}'", name),
                 names.empty() ? "the recipe has no [[sites]]" : suggest(name, names));
}

std::uint64_t key_of(const SiteRule& rule, const GroundRect& area) {
  Digest digest;
  // Adding 0.0 turns -0 into +0.
  digest.add(std::array{area.centre + 0.0, DVec3(area.size, 0)});
  return rule.seed().with(digest.value()).bits;
}

std::uint32_t times_granted(const Edits& edits, std::uint64_t key) {
  const std::uint32_t* const count = edits.request_counts.find(key);
  return count != nullptr ? *count : 0;
}

/// Searches for the sites of a grant, and fills them in. Sites that are among `freed` do not block their ground.
Result<SitePlan> answer(const World& world, const SiteRule& rule, SiteGrant& grant, const Trie<bool>& freed,
                        Scratch& scratch) {
  const SiteRequest& request = grant.request;
  if (const Status status = check_request(world, request); !status) return failure(status);
  const SitePlanner& planner = *world.compiled().sites;
  const SiteEdits edits{world.edits().requested_sites, freed, &world.heights().craters()};
  SitePlan plan = planner.request(rule.position(), world.domain().recipe_area(request.area), request.count, grant.draw,
                                  edits, scratch);
  for (const Site& site : plan.sites) {
    const Spot& spot = site.spot;
    grant.sites.push_back(
        {spot.random.bits, world.scale().to_game(spot.foot), spot.place, site.right, site.pad, site.spread});
    if (freed.is_empty() || rule.settings().on_lane) continue;
    for (const std::uint64_t id : planner.sites_under(rule.position(), site, edits.requested, scratch)) {
      if (freed.find(id) != nullptr && !world.edits().earthworks.is_retired(id)) grant.displaced.push_back(id);
    }
  }
  return plan;
}

Status check_granted(const World& world, const GrantedSite& site) {
  const bool is_sound = std::fabs(length(site.right) - 1) < 1e-6 && site.spread >= 1 && site.spread <= widest_spread &&
                        std::fabs(site.pad.value_or(0)) <= limits::coordinate;
  return is_sound ? check_points(world, std::array{site.foot}) : failure("one of its sites makes no sense");
}

Site site_of(const World& world, const SiteRule& rule, const GrantedSite& granted) {
  const ChartPoint near = world.heights().domain().place_of(world.scale().to_recipe(granted.foot));
  const ChartPoint& exact = granted.place;
  const bool is_same_chart = exact.face == near.face && length(DVec2(exact.u - near.u, exact.v - near.v)) < 0.01;
  Site site = rule.site_at(is_same_chart ? exact : near, {granted.id}, granted.right);
  site.pad = granted.pad;
  site.spread = granted.spread;
  return site;
}

/// A pad is levelled into the ground without craters, so their offsets fade out as its own pull grows.
void level_craters(const World& world, const Pad& pad, Earthworks& earthworks) {
  if (!earthworks.craters().may_reach(pad.footprint())) return;
  const Chart& chart = world.heights().domain();
  Craters craters = earthworks.craters();
  for (const ChartRect& rect : rects_under(world, pad.footprint())) {
    craters.change(chart, vertices_under(chart, rect), [&](const ChartPoint& place, Craters::Vertex& vertex) {
      if (vertex.offset != 0)
        vertex.offset *= static_cast<float>(1 - pad.pull_at({chart.foot(place), place, 0, 1}).weight);
    });
  }
  earthworks.set_craters(std::move(craters));
}

World with_answered(const World& world, const SiteRule& rule, SiteGrant grant) {
  Edits next = world.edits();
  const std::uint64_t key = key_of(rule, grant.request.area);
  next.request_counts.set(key, times_granted(next, key) + 1);
  // A displaced pad touches a new one, so it lies within two of its own reaches of that.
  double beyond = 0;
  for (const std::uint64_t id : grant.displaced) {
    next.earthworks.retire(id);
    next.removed.set(id, true);
  }
  for (const SiteRule& other : world.compiled().sites->rules()) {
    if (!grant.displaced.empty()) beyond = std::max(beyond, 2.5 * other.reach() * other.most_spread());
  }
  std::vector<Change> changes;
  for (const GrantedSite& granted : grant.sites) {
    const Site site = site_of(world, rule, granted);
    const auto pad = std::make_shared<const Pad>(rule, site);
    next.requested_sites.add({rule.position(), site}, {site.spot.foot, 0}, [&](const RequestedSite& earlier) {
      return next.earthworks.is_retired(earlier.site.spot.random.bits);
    });
    // Requested pads are known without planning, so they level chunks of every level, and may cross any border.
    if (!rule.settings().on_lane) {
      next.earthworks.add(pad, pad->footprint());
      level_craters(world, *pad, next.earthworks);
    }
    changes.emplace_back(world.scale().to_game(site.spot.foot),
                         world.scale().to_game(pad->footprint().radius + beyond) + placement_margin(world));
  }
  return world.with(std::move(next)).logged(std::move(grant), std::move(changes));
}

}  // namespace

Status check_request(const World& world, const SiteRequest& request) {
  if (const Result<std::size_t> index = find_site_rule(world, request.rule); !index) return failure(index);
  if (request.count > limits::sites)
    return failure(fmt::format("{} sites in one request is over the limit of {}", request.count, limits::sites));
  return checked_area(world, request.area).map([](const GroundRect& /*area*/) {});
}

SiteGrant grant_for(const World& world, const SiteRequest& request, std::uint64_t draw, Scratch& scratch) {
  const ExactFloatMode mode;
  SiteGrant grant{request, draw};
  if (const Result<std::size_t> index = find_site_rule(world, request.rule))
    static_cast<void>(answer(world, *world.rules()[*index].sites, grant, world.edits().removed, scratch));
  if (grant.sites.empty()) grant.request.count = 0;
  return grant;
}

Result<SitesAdded> with_sites(const World& world, const SiteRequest& request, Scratch& scratch) {
  const ExactFloatMode mode;
  const Result<std::size_t> index = find_site_rule(world, request.rule);
  if (!index) return failure(index);
  const SiteRule& rule = *world.rules()[*index].sites;
  const std::uint64_t key = key_of(rule, request.area);
  const std::uint32_t player = world.membership().player;
  SiteGrant grant{request, player == server_player ? Random{key}.with(times_granted(world.edits(), key)).bits
                                                   : draw_of(player, world.history().count_by(player))};
  const Result<SitePlan> plan = answer(world, rule, grant, world.edits().removed, scratch);
  if (!plan) return failure(plan);

  SitesAdded added{plan->sites.empty() ? world : with_answered(world, rule, std::move(grant)), {}, {}};
  added.sites = added.world.objects_of(*index, rule.place(plan->sites, added.world.ground(), scratch));
  if (!plan->why_short.empty())
    added.shortfall.push_back(
        {.message = rule.tally_of(*plan), .hint = plan->why_short, .severity = Severity::warning});
  return added;
}

bool make_room_for(const World& world, SiteGrant& grant, Scratch& scratch) {
  const ExactFloatMode mode;
  const Result<std::size_t> index = find_site_rule(world, grant.request.rule);
  if (!index) return true;
  const SiteRule& rule = *world.rules()[*index].sites;
  const SitePlanner& planner = *world.compiled().sites;
  bool has_room = true;
  for (const GrantedSite& granted : grant.sites) {
    if (!check_granted(world, granted)) continue;
    const Site site = site_of(world, rule, granted);
    for (const std::uint64_t id : planner.sites_under(rule.position(), site, {}, scratch)) {
      const bool is_gone = world.edits().earthworks.is_retired(id) || std::ranges::count(grant.displaced, id) > 0;
      if (!is_gone) grant.displaced.push_back(id);
    }
    has_room = has_room && !planner.is_obstructed(rule.position(), site, scratch);
  }
  return has_room;
}

Result<World> with_grant(const World& world, const SiteGrant& grant, Scratch& scratch) {
  const ExactFloatMode mode;
  const Result<std::size_t> index = find_site_rule(world, grant.request.rule);
  if (!index) return failure(index);
  const SiteRule& rule = *world.rules()[*index].sites;
  for (const GrantedSite& site : grant.sites) {
    if (const Status status = check_granted(world, site); !status) return failure(status);
  }
  SiteGrant answered = grant;
  if (grant.sites.empty()) {
    if (grant.request.count == 0) return world;
    // The game that wrote a log of version 1 got its sites while removed ones still blocked their ground.
    const Result<SitePlan> plan = answer(world, rule, answered, {}, scratch);
    if (!plan) return failure(plan);
    if (plan->sites.empty()) return world;
  }
  return with_answered(world, rule, std::move(answered));
}

}  // namespace knoll
