#include "world/edits/edits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/float_mode.hpp"
#include "base/limits.hpp"
#include "world/query/cells.hpp"
#include "world/query/queries.hpp"
#include "world/stages.hpp"
#include "world/tiles/tile_map.hpp"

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

}  // namespace

Result<SitesAdded> with_sites(const World& world, const SiteRequest& request, Scratch& scratch) {
  const ExactFloatMode mode;
  const Result<std::size_t> index = find_site_rule(world, request.rule);
  if (!index) return failure(index);
  if (request.count > limits::sites)
    return failure(fmt::format("{} sites in one request is over the limit of {}", request.count, limits::sites));
  const Result<GroundRect> area = checked_area(world, request.area);
  if (!area) return failure(area);

  const SiteRule& rule = *world.rules()[*index].sites;
  Edits next = world.edits();
  const auto made = std::make_shared<const RequestedSites>(
      world.compiled().sites->request(rule.position(), *area, request.count, next.site_requests, scratch));
  next.site_requests.add(made, made->ground);
  // Requested pads are known without planning, so they level chunks of every level, and may cross any border.
  for (const Site& site : rule.settings().on_lane ? std::span<const Site>() : made->plan.sites) {
    const auto pad = std::make_shared<const Pad>(rule, site);
    next.earthworks.add(pad, pad->footprint());
  }
  const Ball change{world.scale().to_game(made->ground.centre), world.scale().to_game(made->ground.radius)};
  SitesAdded added{
      world.with(std::move(next)).logged(request, std::vector(made->plan.sites.empty() ? 0 : 1, change)), {}, {}};
  added.sites = added.world.objects_of(*index, rule.place(made->plan.sites, added.world.ground(), scratch));
  if (!made->plan.why_short.empty()) {
    added.shortfall.push_back(
        {.message = rule.tally_of(made->plan), .hint = made->plan.why_short, .severity = Severity::warning});
  }
  return added;
}

Result<World> without_object(const World& world, const Removal& removal, Scratch& scratch) {
  if (Status status = check_points(world, std::span(&removal.position, 1)); !status) return failure(status);
  const double near = world.domain().spacing(0);
  const Result<std::vector<Object>> objects = objects_in(world, {removal.position, DVec2(2 * near)}, {}, scratch);
  if (!objects) return failure(objects);
  const auto found = std::ranges::find(*objects, removal.id, &Object::id);
  if (found == objects->end()) {
    return failure(fmt::format("there is no object {:016x} at that position", removal.id),
                   "give the id and the position that it came with; it may be gone already");
  }
  Edits next = world.edits();
  next.removed.set(removal.id, true);
  return world.with(std::move(next)).logged(removal, {{world.domain().anchor(found->position), 0}});
}

Result<World> with_clearing(const World& world, const Clearing& clearing) {
  const ExactFloatMode mode;
  const cells::Coord cell{clearing.column, clearing.row};
  if (const Status status = check_cells(world, {cell, cell}); !status) return failure(status);
  const cells::Box box = cells::Box::square(cell, 1);
  if (cell_map_of(world)->on_map(box).is_empty())
    return failure(fmt::format("cell ({}, {}) is outside the map", cell.x, cell.y));
  if (const std::uint8_t value = cells_in(world, box).cells.values[0]; value != cells::breakable) {
    return failure(fmt::format("cell ({}, {}) is {}", cell.x, cell.y, value == cells::open ? "open" : "unbreakable"),
                   "only a breakable cell can be cleared");
  }
  const double size = cell_size_of(world);
  const DVec2 middle = middle_of(cell) * size;
  Edits next = world.edits();
  next.cleared.set(cell_key(cell), true);
  return world.with(std::move(next)).logged(clearing, {{{middle.x, 0, middle.y}, size / 2}});
}

}  // namespace knoll
