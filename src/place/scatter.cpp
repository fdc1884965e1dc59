#include "place/scatter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/exact.hpp"
#include "scene/chunk.hpp"

namespace knoll {
namespace {

Path path_of(std::uint32_t rule) { return Path{{"scatter"}} / rule; }

bool reads_traits(const Source& source) { return !source.is_constant() && source.field.program()->reads_traits; }

/// Each spot draws one number, and stays if its chance is higher.
float draw_of(const Spot& spot) { return static_cast<float>(spot.random.with(1).bits >> 40U) * 0x1p-24F; }

}  // namespace

Params describe(ScatterSettings& rule) {
  const Params own{
      param("model", rule.model)
          .appearance()
          .help("`pine`, `broadleaf`, `palm`, `bush`, `rock` or `crystal`, or the path of a glTF file, in metres and "
                "standing on its origin"),
      param("tint", rule.tint)
          .appearance()
          .help("The colour of a built-in model's leaves or stone. It multiplies a file's colours"),
      param("min_distance", rule.min_distance)
          .unit("m")
          .limits(0.01, 1e7)
          .slider(1, 100)
          .help("No two of this rule's objects are nearer"),
      param("density", rule.density).limits(0, 1).help("The share of the places at that distance that get an object"),
      param("randomness", rule.randomness).limits(0, 1).help("0 is an orchard in rows, 1 is wild"),
      param("clumping", rule.clumping)
          .limits(0, 1)
          .help("1 gathers the objects in groves, and leaves half the ground bare"),
      param("clump_scale", rule.clump_scale)
          .unit("m")
          .limits(1e-3, 1e9)
          .slider(5, 2000)
          .works_with("clumping")
          .help("Size of the groves"),
      param("scale", rule.scale)
          .limits(1e-4, 1e5)
          .slider(0.1, 5)
          .help("The least and greatest size, against the model's own"),
      param("turn", rule.turn)
          .unit("°")
          .limits(-360, 360)
          .help("How far each is turned about its up, anticlockwise. At 0 its +Z faces south"),
      param("tilt", rule.tilt).unit("°").limits(0, 180).slider(0, 45).help("How far each leans, in a random direction"),
      param("align", rule.align).limits(0, 1).help("0 stands upright, 1 square to the slope"),
      param("zone", rule.zone).limits(0, 1).help("The zone that it keeps to"),
      param("materials", rule.materials)
          .help("The materials that it stands on: one of them must be the strongest there. By default any"),
  };
  return describe_identity(rule.name, rule.salt) + own + describe(rule.where) +
         Params{param("mute", rule.mute).help("Places nothing")};
}

ScatterRule::ScatterRule(const ScatterSettings& settings, std::uint32_t index, const Land& land, FieldCompiler& fields)
    : settings_(settings),
      index_(index),
      chart_(&land.chart),
      dimensions_(fields.space.dimensions),
      radius_(fields.space.radius),
      world_scale_(land.world_scale),
      sea_level_(land.sea_level),
      seed_(fields.seed.with("scatter").with(salt_of(settings.salt, settings.name, path_of(index)))),
      pattern_(land.chart, settings.min_distance, settings.randomness, seed_),
      condition_(settings.where, land.heights, fields, path_of(index), seed_),
      factors_{fields.input(settings.density, path_of(index) / "density", Stage::surface),
               fields.input(settings.zone, path_of(index) / "zone", Stage::surface)},
      clumps_({.scale = settings.clump_scale, .octaves = 3}, dimensions_, seed_.with("clumps"), 6),
      materials_(settings.materials, land, path_of(index) / "materials", fields.diagnostics) {
  const double closest = land.chart.layout().cell / 8;
  if (settings.min_distance < closest) {
    fields.diagnostics.push_back(
        {.message = "'min_distance' is under an eighth of the spacing, so a chunk would hold too many objects",
         .hint = fmt::format("make it at least {:.3g}, or make 'spacing' finer", 1.005 * closest),
         .path = path_of(index) / "min_distance"});
  }
}

ObjectRule ScatterRule::about(FieldCompiler& fields) const {
  ObjectRule rule{.name = settings_.name.empty() ? fmt::format("scatter {}", index_) : settings_.name,
                  .model = model_for(settings_.model, settings_.tint, seed_, fields, path_of(index_) / "model"),
                  .min_distance = settings_.min_distance};
  rule.reach = rule.model.reach() * settings_.scale.high * world_scale_;
  // A coarse chunk leaves out what is under half of one of its cells, or too plentiful.
  constexpr double most_a_side = 256;
  const double widest = std::min(2 * rule.reach / world_scale_, most_a_side * rule.min_distance / chunk_cells);
  while (std::ldexp(chart_->layout().cell, rule.levels) <= widest) ++rule.levels;
  return rule;
}

std::vector<float> ScatterRule::thin(std::vector<Spot>& spots, Scratch& scratch) const {
  std::vector<float> chances(spots.size(), 1);
  const OwnedPositions positions = positions_of(spots, dimensions_, scratch);
  Batch batch(positions, scratch);
  if (settings_.clumping > 0) {
    clumps_.sample(positions, chances, scratch);
    for (float& chance : chances) chance = mix(1.0F, ease(chance + 0.5F), static_cast<float>(settings_.clumping));
  }
  for (const Source& factor : factors_) {
    if (reads_traits(factor)) continue;
    const std::span<const float> values = batch.values_of(factor);
    for (std::size_t i = 0; i < spots.size(); ++i) chances[i] *= saturate(values[i]);
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < spots.size(); ++i) {
    if (draw_of(spots[i]) >= chances[i]) continue;
    spots[kept] = spots[i];
    chances[kept++] = chances[i];
  }
  spots.resize(kept);
  return chances;
}

std::vector<Object> ScatterRule::place(const ChartRect& rect, const GroundQueries& ground, Scratch& scratch) const {
  std::vector<Object> objects = place(pattern_.spots_in(rect), ground, scratch);
  if (radius_ > 0 && sea_level_.value_or(-1) < 0) drop_cramped(objects, rect, ground, scratch);
  return objects;
}

std::vector<Object> ScatterRule::place(std::vector<Spot> spots, const GroundQueries& ground, Scratch& scratch) const {
  if (spots.empty()) return {};
  const std::vector<float> chances = thin(spots, scratch);
  if (spots.empty()) return {};

  const Surface surface = ground.seat(spots, scratch);
  const OwnedPositions positions = positions_of(spots, dimensions_, scratch);
  Batch batch(positions, surface, scratch);
  const Buffer<> fitness = scratch.take(spots.size());
  condition_.evaluate(batch, fitness);
  for (const Source& factor : factors_) {
    if (!reads_traits(factor)) continue;
    const std::span<const float> values = batch.values_of(factor);
    for (std::size_t i = 0; i < spots.size(); ++i) fitness[i] *= saturate(values[i]);
  }
  const Paint paint = materials_.allows_all() ? Paint{} : ground.painter.paint(batch);

  std::vector<Object> objects;
  objects.reserve(spots.size());
  for (std::size_t i = 0; i < spots.size(); ++i) {
    if (draw_of(spots[i]) >= chances[i] * fitness[i]) continue;
    if (sea_level_ && surface.traits.of(Trait::altitude)[i] <= *sea_level_) continue;
    if (surface.traits.of(Trait::pads)[i] > 0 || surface.traits.of(Trait::lanes)[i] > 0) continue;
    if (surface.traits.of(Trait::water_depth)[i] > 0) continue;
    if (materials_.allows(paint, i)) objects.push_back(pose(spots[i], surface, i));
  }
  return objects;
}

void ScatterRule::drop_cramped(std::vector<Object>& objects, const ChartRect& rect, const GroundQueries& ground,
                               Scratch& scratch) const {
  const double distance = settings_.min_distance * world_scale_;
  const double radius = radius_ * world_scale_;
  std::erase_if(objects, [&](const Object& object) { return length(object.position) < radius / 2; });
  double lowest = radius;
  for (const Object& object : objects) lowest = std::min(lowest, length(object.position) - distance);
  if (lowest >= radius) return;

  struct Rival {
    double east;
    DVec3 position;
    std::uint64_t rank;
  };
  const DVec3 east = chart_->compass(objects.front().position).east;
  std::vector<Rival> rivals;
  for (const ChartRect& part : chart_->around(rect, settings_.min_distance * radius / std::max(lowest, radius / 2))) {
    const std::vector<Spot> spots = pattern_.spots_in(part);
    const Surface surface = spots.empty() ? Surface() : ground.seat(spots, scratch);
    for (std::size_t i = 0; i < spots.size(); ++i) {
      const DVec3& position = surface.positions[i];
      if (length(position) >= radius / 2) rivals.push_back({dot(position, east), position, spots[i].random.bits});
    }
  }
  std::ranges::sort(rivals, {}, &Rival::east);
  std::erase_if(objects, [&](const Object& object) {
    const double own = dot(object.position, east);
    return std::any_of(std::ranges::lower_bound(rivals, own - 1.001 * distance, {}, &Rival::east),
                       std::ranges::lower_bound(rivals, own + 1.001 * distance, {}, &Rival::east),
                       [&](const Rival& rival) {
                         return rival.rank > object.id && length(rival.position - object.position) < distance;
                       });
  });
}

Object ScatterRule::pose(const Spot& spot, const Surface& surface, std::size_t sample) const {
  const auto share = [&](int which) { return spot.random.with(which).share(); };
  // In a volume, up is what the ground says that it is.
  const Compass compass =
      dimensions_ == 3 && radius_ == 0 ? compass_for(unit(DVec3(surface.ups[sample]))) : chart_->compass(spot.foot);
  const auto level_direction = [&](double angle) {
    return compass.east * cos_degrees(angle) + compass.north * sin_degrees(angle);
  };
  DVec3 up = settings_.align > 0 ? unit(mix(compass.up, DVec3(surface.normals[sample]), settings_.align)) : compass.up;
  const DVec3 right = level_direction(settings_.turn.at(share(2)));
  if (settings_.tilt.high > 0) {
    const double tilt = settings_.tilt.at(share(3));
    up = up * cos_degrees(tilt) + unit(cross(up, level_direction(360 * share(4)))) * sin_degrees(tilt);
  }
  return {.id = spot.random.bits,
          .position = surface.positions[sample],
          .rotation = rotation_of(right, up, compass),
          .scale = static_cast<float>(settings_.scale.at(share(5)) * world_scale_),
          .rule = index_};
}

}  // namespace knoll
