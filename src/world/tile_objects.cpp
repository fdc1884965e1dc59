// What stands in the cells of a tile map. Cells choose the spots, and scatter rules seat and pose the objects.

#include <fmt/format.h>

#include "base/limits.hpp"
#include "cells/cell_map.hpp"
#include "world/compiled.hpp"
#include "world/tile_map.hpp"

namespace knoll {
namespace {

using cells::Coord;

std::vector<TileObject> usual_objects(const TileSettings& tiles) {
  const double size = tiles.cell_size / 4;
  std::vector<TileObject> objects{
      {.name = "trees", .scale = {0.55 * size, 0.85 * size}},
      {.name = "old trees", .on = "unbreakable", .model = "pine", .weight = {9}, .scale = {size, 1.6 * size}},
      {.name = "rocks", .on = "unbreakable", .model = "rock", .jitter = 0.3, .scale = {1.6 * size, 2.4 * size}}};
  objects.reserve(objects.size() + tiles.resources.size());
  for (const TileResource& resource : tiles.resources)
    objects.push_back({.name = resource.name, .on = resource.name, .model = "crystal", .scale = {0.8 * size, size}});
  return objects;
}

ScatterSettings as_scatter(const TileObject& object, const Path& path, double min_distance) {
  return {.name = object.name.empty() ? fmt::format("cells {}", path.steps.back()) : object.name,
          .salt = Seed{"tiles " + salt_of(object.salt, object.name, path)},
          .model = object.model,
          .tint = object.tint,
          .min_distance = min_distance,
          .density = {object.density},
          .scale = object.scale,
          .turn = object.turn,
          .tilt = object.tilt,
          .align = object.align};
}

Spot spot_at(const World& world, const DVec2& place, Random random) {
  const DVec3 foot = DVec3(place.x, 0, place.y) * world.settings().tiles->cell_size;
  return {world.domain().place_of(foot), foot, random};
}

}  // namespace

void TileMap::add_rules(const Land& land, FieldCompiler& fields, std::vector<ObjectRule>& rules) {
  const TileSettings& tiles = map_->design().settings;
  Diagnostics& faults = fields.diagnostics;
  Names sets{"open", "breakable", "unbreakable"};
  for (const TileResource& resource : tiles.resources) sets.push_back(resource.name);
  first_rule_ = rules.size();
  if (std::ranges::count(rules, "start", &ObjectRule::name) > 0) {
    faults.push_back({.message = "a rule is named 'start', like the players' starts",
                      .hint = "give it another name",
                      .path = {{"kind"}}});
  }
  for (const TileObject& object : tiles.objects.empty() ? usual_objects(tiles) : tiles.objects) {
    const Path path = cells::tiles_path("objects") / entries_.size();
    const auto set = static_cast<std::size_t>(std::ranges::find(sets, object.on) - sets.begin());
    const std::size_t earlier = faults.size();
    const ScatterRule rule(as_scatter(object, path, std::max(tiles.cell_size, land.chart.layout().cell / 8)),
                           static_cast<std::uint32_t>(rules.size()), land, fields);
    ObjectRule about = rule.about(fields);
    for (Diagnostic& fault : std::span(faults).subspan(earlier)) fault.path = path / fault.path.steps.back();
    const auto report = [&](std::string_view key, std::string message, std::string hint) {
      faults.push_back({.message = std::move(message), .hint = std::move(hint), .path = path / key});
    };
    if (set == sets.size()) report("on", fmt::format("no cells are '{}'", object.on), suggest(object.on, sets));
    if (about.name == "start" || std::ranges::count(rules, about.name, &ObjectRule::name) > 0) {
      report("name", fmt::format("another rule is also named '{}'", about.name), "give one of them another name");
    } else if (std::ranges::count(entries_, rule.seed().bits, [](const Entry& own) { return own.rule.seed().bits; }) >
               0) {
      report("salt", "an earlier rule has the same salt, so their objects would share ids", "give one another salt");
    }
    rules.push_back(std::move(about));
    entries_.push_back({rule, fields.input(object.weight, path / "weight", Stage::shape), set, object.jitter});
  }
  ObjectRule start{.name = "start", .model = {}, .min_distance = tiles.cell_size * tiles.tile_size, .levels = 4};
  if (!tiles.start_model.empty())
    start.model = model_for(tiles.start_model, {}, map_->design().seed, fields, cells::tiles_path("start_model"));
  start.reach = start.model.reach() * land.world_scale;
  rules.push_back(std::move(start));
  if (land.sea_level.value_or(-limits::coordinate) <= land.heights.low) return;
  faults.push_back({.message = "the sea covers some cells, which count as passable all the same",
                    .hint = "lower 'sea_level', or raise the ground",
                    .path = {{"sea_level"}},
                    .severity = Severity::warning});
}

std::vector<Coord> TileMap::drawing(const Entry& entry, const cells::Box& box, Scratch& scratch) const {
  const cells::Layers layers = map_->read(box);
  std::vector<Coord> found;
  std::vector<DVec3> middles;
  cells::box_of(layers.cells).for_each([&](Coord cell) {
    const std::size_t resource = cells::at(layers.resources, cell);
    const bool has_own = resource > 0 && std::ranges::count(entries_, cells::unbreakable + resource, &Entry::set) > 0;
    if ((has_own ? cells::unbreakable + resource : cells::at(layers.cells, cell)) != entry.set) return;
    const DVec2 middle = middle_of(found.emplace_back(box.first + cell)) * map_->design().settings.cell_size;
    middles.emplace_back(middle.x, 0, middle.y);
  });
  if (found.empty()) return found;

  // The entries race, each with an exponential time of its own, so their order is of no account.
  const OwnedPositions positions = positions_at(middles, 2, scratch);
  Batch batch(positions, scratch);
  const auto time_of = [&](const Entry& runner, std::size_t i, float weight) {
    const double draw = runner.rule.seed().with(found[i].x).with(found[i].y).with("race").share();
    return weight > 0 ? -exact_log2(1 - draw) / weight : 1e300;
  };
  std::vector<double> times(found.size());
  const std::span<const float> own = batch.values_of(entry.weight);
  for (std::size_t i = 0; i < found.size(); ++i) times[i] = time_of(entry, i, own[i]);
  for (const Entry& rival : entries_) {
    if (rival.set != entry.set || &rival == &entry) continue;
    const std::span<const float> weights = batch.values_of(rival.weight);
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (times[i] < 1e300 && time_of(rival, i, weights[i]) < times[i]) times[i] = 1e300;
    }
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (times[i] < 1e300) found[kept++] = found[i];
  }
  found.resize(kept);
  return found;
}

std::vector<Object> TileMap::starts(const World& world, const ChartRect& rect, Scratch& scratch) const {
  std::vector<Object> objects;
  for (std::size_t player = 0; player < map_->starts().size(); ++player) {
    const Spot spot = spot_at(world, middle_of(map_->starts()[player]), map_->design().seed.with("start").with(player));
    if (!rect.contains(spot.place)) continue;
    objects.push_back({.id = spot.random.bits,
                       .position = world.ground().seat(std::span(&spot, 1), scratch).positions[0],
                       .scale = static_cast<float>(world.settings().world_scale),
                       .rule = static_cast<std::uint32_t>(first_rule_ + entries_.size())});
  }
  return objects;
}

std::vector<Object> TileMap::objects(const World& world, std::size_t rule, const ChartRect& rect,
                                     Scratch& scratch) const {
  if (rule == first_rule_ + entries_.size()) return starts(world, rect, scratch);
  const Entry& entry = entries_[rule - first_rule_];
  const double per_sample = world.domain().layout().cell / map_->design().settings.cell_size;
  const cells::Box box = map_->on_map({cells::cell_at(DVec2(rect.u.low, rect.v.low) * per_sample),
                                       cells::cell_at(DVec2(rect.u.high, rect.v.high) * -per_sample) * -1});
  std::vector<Spot> spots;
  for (const Coord cell : drawing(entry, box, scratch)) {
    const Random random = entry.rule.seed().with(cell.x).with(cell.y);
    const DVec2 offset(random.with("x").between(-0.49, 0.49), random.with("z").between(-0.49, 0.49));
    const Spot spot = spot_at(world, middle_of(cell) + offset * entry.jitter, random);
    if (rect.contains(spot.place) && !is_cleared(world, cell)) spots.push_back(spot);
  }
  const auto seat = [&](std::span<const Spot> some, Scratch& memory) { return world.ground().seat(some, memory); };
  return entry.rule.place(std::move(spots), {seat, world.compiled().painter}, scratch);
}

}  // namespace knoll
