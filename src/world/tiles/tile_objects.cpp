// What stands in the cells of a tile map. Cells choose the spots, and scatter rules seat and pose the objects.

#include <fmt/format.h>

#include <map>

#include "base/assert.hpp"
#include "base/limits.hpp"
#include "base/memo.hpp"
#include "place/rule_model.hpp"
#include "place/scatter/scatter.hpp"
#include "world/heights/height_ground.hpp"
#include "world/tiles/tile_map.hpp"

namespace knoll {
namespace {

using cells::Coord;

std::vector<TileObject> default_objects(const TileSettings& tiles) {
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
          .fit = object.fit,
          .min_distance = min_distance,
          .density = {object.density},
          .scale = object.scale,
          .turn = object.turn,
          .tilt = object.tilt,
          .align = object.align};
}

/// A rule for one model. All cells with the same value or resource form a set, and each picks one of that set's rules
/// at random, by weight.
struct CellRule {
  ScatterRule rule;
  Source weight;
  std::size_t set;  ///< A cell's value, or `unbreakable` plus the number of a resource.
  double jitter;
};

/// `place` is in cells of the map.
Spot spot_at(const cells::CellMap& map, const Ground& ground, const DVec2& place, Random random) {
  const DVec3 foot = DVec3(place.x, 0, place.y) * map.design().settings.cell_size;
  return {ground.heights()->domain().place_of(foot), foot, random};
}

/// The rules for cells, and which of them each cell picks.
class CellRules {
 public:
  explicit CellRules(std::shared_ptr<const cells::CellMap> map)
      : map_(std::move(map)),
        side_(std::max<std::int64_t>(map_->design().side, 1)),
        picks_(static_cast<std::size_t>(16 + (1 << 19) / (side_ * side_))) {}

  /// The cells of `box` that pick a rule, row by row.
  [[nodiscard]] std::vector<Coord> cells_that_pick(std::size_t index, const cells::Box& box, Scratch& scratch) const {
    std::vector<Coord> found;
    if (box.end.x <= box.first.x || box.end.y <= box.first.y) return found;
    const Coord first = box.first / side_;
    const Coord last = (box.end - Coord{1, 1}) / side_;
    for (std::int64_t row = first.y; row <= last.y; ++row) {
      std::vector<std::shared_ptr<const Picks>> tiles;
      for (std::int64_t column = first.x; column <= last.x; ++column)
        tiles.push_back(picks_.get({column, row}, [&] { return picks_in({column, row}, scratch); }));
      for (std::int64_t y = std::max(box.first.y, row * side_); y < std::min(box.end.y, (row + 1) * side_); ++y) {
        for (std::int64_t column = first.x; column <= last.x; ++column) {
          const Picks& picks = *tiles[static_cast<std::size_t>(column - first.x)];
          const Coord corner = Coord{column, row} * side_;
          for (std::int64_t x = std::max(box.first.x, corner.x); x < std::min(box.end.x, corner.x + side_); ++x) {
            if (picks[static_cast<std::size_t>((y - corner.y) * side_ + x - corner.x)] == index)
              found.push_back({x, y});
          }
        }
      }
    }
    return found;
  }

  std::vector<CellRule> entries;

 private:
  /// The position in `entries` of each cell's rule, or `none`.
  using Picks = std::vector<std::uint16_t>;
  static constexpr std::uint16_t none = 0xFFFF;

  [[nodiscard]] Picks picks_in(Coord tile, Scratch& scratch) const {
    const cells::Box box = cells::Box::square(tile * side_, side_);
    const std::shared_ptr<const cells::Layers> layers = map_->finished(tile);
    std::map<std::size_t, std::vector<Coord>> sets;
    for (const CellRule& entry : entries) sets.try_emplace(entry.set);
    cells::Box::square({}, side_).for_each([&](Coord cell) {
      const std::size_t resource = cells::at(layers->resources, cell);
      auto set = resource > 0 ? sets.find(cells::unbreakable + resource) : sets.end();
      if (set == sets.end()) set = sets.find(cells::at(layers->cells, cell));
      if (set != sets.end()) set->second.push_back(box.first + cell);
    });
    Picks picks(static_cast<std::size_t>(side_ * side_), none);
    for (const auto& [set, members] : sets) {
      if (members.empty()) continue;
      const Picks winners = race(set, members, scratch);
      for (std::size_t i = 0; i < members.size(); ++i) {
        const Coord cell = members[i] - box.first;
        picks[static_cast<std::size_t>(cell.y * side_ + cell.x)] = winners[i];
      }
    }
    return picks;
  }

  /// A weighted choice by an exponential race: each rule of the set draws a time with its weight as the rate, and the
  /// shortest wins. The result does not depend on the order of the rules.
  [[nodiscard]] Picks race(std::size_t set, std::span<const Coord> members, Scratch& scratch) const {
    std::vector<DVec3> middles(members.size());
    std::ranges::transform(members, middles.begin(), [&](Coord cell) {
      const DVec2 middle = middle_of(cell) * map_->design().settings.cell_size;
      return DVec3(middle.x, 0, middle.y);
    });
    const OwnedPositions positions = positions_at(middles, 2, scratch);
    Batch batch(positions, scratch);
    Picks winners(members.size(), none);
    std::vector<double> best(members.size(), 1e300);
    for (std::size_t index = 0; index < entries.size(); ++index) {
      if (entries[index].set != set) continue;
      const std::span<const float> weights = batch.values_of(entries[index].weight);
      for (std::size_t i = 0; i < members.size(); ++i) {
        if (weights[i] <= 0) continue;
        const double draw = entries[index].rule.seed().with(members[i].x).with(members[i].y).with("race").share();
        // The logarithm is at least 1.44 times the draw, which settles most races.
        if (1.44 * draw - 1e-12 > best[i] * weights[i]) continue;
        const double time = -exact_log2(1 - draw) / weights[i];
        if (time >= best[i]) continue;
        best[i] = time;
        winners[i] = static_cast<std::uint16_t>(index);
      }
    }
    return winners;
  }

  std::shared_ptr<const cells::CellMap> map_;
  std::int64_t side_;
  Memo<std::array<std::int64_t, 2>, Picks> picks_;
};

Producer cell_objects(std::shared_ptr<const cells::CellMap> map, std::shared_ptr<const CellRules> rules,
                      std::size_t index) {
  return [map = std::move(map), rules = std::move(rules), index](const Ground& ground, const CellBox& rect,
                                                                 Scratch& scratch) {
    KNOLL_ASSERT(index < rules->entries.size());
    const CellRule& entry = rules->entries[index];
    const double per_sample = ground.domain().cell() / map->design().settings.cell_size;
    // Cells are numbered by their low corners, so the high end is rounded up.
    const DVec2 end = DVec2(rect.u.high, rect.v.high) * per_sample;
    const cells::Box box = map->on_map({cells::cell_at(DVec2(rect.u.low, rect.v.low) * per_sample),
                                        cells::cell_at({std::ceil(end.x), std::ceil(end.y)})});
    std::vector<Spot> spots;
    for (const Coord cell : rules->cells_that_pick(index, box, scratch)) {
      const Random random = entry.rule.seed().with(cell.x).with(cell.y);
      const DVec2 offset(random.with("x").between(-0.49, 0.49), random.with("z").between(-0.49, 0.49));
      const Spot spot = spot_at(*map, ground, middle_of(cell) + offset * entry.jitter, random);
      if (rect.contains(spot.place)) spots.push_back(spot);
    }
    return entry.rule.place(std::move(spots), ground, scratch);
  };
}

ObjectRule start_rule(const std::shared_ptr<const cells::CellMap>& map, const Scale& scale, FieldCompiler& fields) {
  const TileSettings& tiles = map->design().settings;
  RuleInfo info{.name = "start", .model = {}, .min_distance = tiles.cell_size * tiles.tile_size, .levels = 4};
  if (!tiles.start_model.empty())
    info.model = model_for({.name = tiles.start_model, .fit = tiles.start_fit.fit, .scale = tiles.start_fit.scale},
                           map->design().seed, fields, cells::tiles_path("start_model"));
  info.model.collider = tiles.start_fit.fit.collider.value_or(Collider::none);  // Players start inside it.
  info.reach = info.model.reach();
  return {std::move(info), scale, [map](const Ground& ground, const CellBox& rect, Scratch& scratch) {
            std::vector<Placement> starts;
            for (std::size_t player = 0; player < map->starts().size(); ++player) {
              const Random random = map->design().seed.with("start").with(player);
              const Spot spot = spot_at(*map, ground, middle_of(map->starts()[player]), random);
              if (rect.contains(spot.place))
                starts.push_back({random.bits, ground.seat(std::span(&spot, 1), scratch).positions[0]});
            }
            return starts;
          }};
}

}  // namespace

void add_cell_rules(const std::shared_ptr<const cells::CellMap>& map, const Land& land, const Scale& scale,
                    FieldCompiler& fields, std::vector<ObjectRule>& rules) {
  const auto all = std::make_shared<CellRules>(map);
  std::vector<CellRule>& entries = all->entries;
  const TileSettings& tiles = map->design().settings;
  Diagnostics& faults = fields.diagnostics;
  Names sets{"open", "breakable", "unbreakable"};
  for (const TileResource& resource : tiles.resources) sets.push_back(resource.name);
  if (std::ranges::count(rules, "start", &ObjectRule::name) > 0) {
    faults.push_back({.message = "a rule is named 'start', like the players' starts",
                      .hint = "give it another name",
                      .path = {{"kind"}}});
  }
  for (const TileObject& object : tiles.objects.empty() ? default_objects(tiles) : tiles.objects) {
    const Path path = cells::tiles_path("objects") / entries.size();
    const auto set = static_cast<std::size_t>(std::ranges::find(sets, object.on) - sets.begin());
    const ScatterRule rule(as_scatter(object, path, std::max(tiles.cell_size, land.cell / 8)), path, land, fields);
    RuleInfo info = rule.info(fields);
    const auto report = [&](std::string_view key, std::string message, std::string hint) {
      faults.push_back({.message = std::move(message), .hint = std::move(hint), .path = path / key});
    };
    if (set == sets.size()) report("on", fmt::format("no cells are '{}'", object.on), suggest(object.on, sets));
    if (info.name == "start" || std::ranges::count(rules, info.name, &ObjectRule::name) > 0) {
      report("name", fmt::format("another rule is also named '{}'", info.name), "give one of them another name");
    } else if (std::ranges::count(entries, rule.seed().bits, [](const CellRule& own) { return own.rule.seed().bits; }) >
               0) {
      report("salt", "an earlier rule has the same salt, so their objects would share ids", "give one another salt");
    }
    rules.emplace_back(std::move(info), scale, cell_objects(map, all, entries.size())).fills_cells = true;
    entries.push_back({rule, fields.input(object.weight, path / "weight", Stage::shape), set, object.jitter});
  }
  rules.push_back(start_rule(map, scale, fields));
  if (land.sea_level.value_or(-limits::coordinate) <= land.heights.low) return;
  faults.push_back({.message = "the sea covers some cells, which count as passable all the same",
                    .hint = "lower 'sea_level', or raise the ground",
                    .path = {{"sea_level"}},
                    .severity = Severity::warning});
}

}  // namespace knoll
