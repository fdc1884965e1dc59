#include "place/scatter/scatter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "place/rule_model.hpp"
#include "scene/chunk.hpp"

namespace knoll {
namespace {

/// A spot's fixed random number in [0, 1). The spot is kept while its probability is above this number.
float draw_of(const Spot& spot) { return static_cast<float>(spot.random.with(1).bits >> 40U) * 0x1p-24F; }

/// The materials at some of a surface's points.
Paint weights_at(std::span<const std::uint32_t> indices, const Batch& batch, const Painter& painter) {
  const OwnedPositions positions = picked(batch.positions, indices, batch.scratch);
  Batch some(positions, batch.scratch);
  some.stride = batch.stride;
  PerTrait<Buffer<>> traits;
  for (std::size_t trait = 0; trait < traits.size(); ++trait) {
    if (batch.traits[trait].empty()) continue;
    some.traits[trait] = traits[trait] = batch.scratch.take(indices.size());
    std::ranges::transform(indices, traits[trait].begin(), [&](std::uint32_t i) { return batch.traits[trait][i]; });
  }
  return painter.weigh(some);
}

}  // namespace

Params describe(ScatterSettings& rule) {
  const Params own{
      param("model", rule.model)
          .help("A built-in plant such as `oak`, `pine` or `shrub`, `rock`, `crystal`, or the path of a glTF "
                "file, in metres and standing on its origin"),
      param("tint", rule.tint)
          .appearance()
          .help("The colour of a built-in model's leaves or stone. It multiplies a file's colours"),
      param("min_distance", rule.min_distance)
          .unit("m")
          .limits(0.01, 1e7)
          .slider(1, 100)
          .help("No two of this rule's objects are nearer"),
      param("keep_clear", rule.keep_clear)
          .help("Its objects keep clear of those of earlier rules, and later rules keep clear of them. Turn it off for "
                "what may grow under a tree"),
      param("radius", rule.radius)
          .unit("m")
          .limits(0, 1e5)
          .slider(0, 10)
          .automatic()
          .help("The ground that an object of size 1 keeps clear; by default its model's"),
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
  return describe_identity(rule.name, rule.salt) + own + describe(rule.fit) + describe(rule.where) +
         Params{param("mute", rule.mute).help("Places nothing"),
                table("plant", rule.plant).appearance().help("How a built-in plant grows, against its species")};
}

ScatterRule::ScatterRule(const ScatterSettings& settings, Path path, const Land& land, FieldCompiler& fields,
                         Territory territory)
    : settings_(settings),
      path_(std::move(path)),
      cell_(land.cell),
      dimensions_(fields.space.dimensions),
      sea_level_(land.sea_level),
      seed_(fields.seed.with("scatter").with(salt_of(settings.salt, settings.name, path_))),
      condition_(settings.where, land.heights, fields, path_, seed_),
      factors_{fields.input(settings.density, path_ / "density", Stage::surface),
               fields.input(settings.zone, path_ / "zone", Stage::surface)},
      clumps_({.scale = settings.clump_scale, .octaves = 3}, dimensions_, seed_.with("clumps"), 6),
      materials_(settings.materials, land, path_ / "materials", fields.diagnostics),
      territory_(std::move(territory)) {
  const double closest = land.cell / 8;
  if (settings.min_distance < closest) {
    fields.diagnostics.push_back(
        {.message = "'min_distance' is under an eighth of the spacing, so a chunk would hold too many objects",
         .hint = fmt::format("make it at least {:.3g}, or make 'spacing' finer", 1.005 * closest),
         .path = path_ / "min_distance"});
  }
}

RuleInfo ScatterRule::info(FieldCompiler& fields) const {
  RuleInfo rule{.name = rule_name(settings_.name, path_),
                .model = model_for({.name = settings_.model,
                                    .tint = settings_.tint,
                                    .fit = settings_.fit,
                                    .object_scale = settings_.scale.high,
                                    .plant = settings_.plant},
                                   seed_, fields, path_ / "model"),
                .min_distance = settings_.min_distance};
  rule.reach = rule.model.reach() * settings_.scale.high;
  const bool places_any = !factors_[0].is_constant() || factors_[0].constant > 0;
  if (settings_.keep_clear && places_any) {
    const double radius = settings_.radius.value_or(rule.model.footing());
    rule.bulk = {radius, radius * settings_.scale.high};
  }
  // A coarse chunk leaves out objects whose reach is under half of one of its cells, and rules that could put more than
  // `most_a_side` objects along its side.
  constexpr double most_a_side = 256;
  const double widest = std::min(2 * rule.reach, most_a_side * rule.min_distance / chunk_cells);
  while (std::ldexp(cell_, rule.levels) <= widest) ++rule.levels;
  return rule;
}

std::vector<float> ScatterRule::early_chances(Batch& batch) const {
  std::vector<float> chances(batch.size(), 1);
  if (settings_.clumping > 0) {
    clumps_.sample(batch.positions, chances, batch.scratch);
    for (float& chance : chances) chance = mix(1.0F, ease(chance + 0.5F), static_cast<float>(settings_.clumping));
  }
  for (const Source& factor : factors_) {
    if (factor.reads_traits()) continue;
    const std::span<const float> values = batch.values_of(factor);
    for (std::size_t i = 0; i < chances.size(); ++i) chances[i] *= saturate(values[i]);
  }
  if (!territory_.weight.is_constant()) {
    const std::span<const float> weights = batch.values_of(territory_.weight);
    for (std::size_t i = 0; i < chances.size(); ++i) chances[i] *= weights[i];
  }
  return chances;
}

Buffer<> ScatterRule::fitness_on(Batch& batch, const Surface& surface) const {
  Buffer<> fitness = batch.scratch.take(surface.size());
  condition_.evaluate(batch, fitness);
  for (const Source& factor : factors_) {
    if (!factor.reads_traits()) continue;
    const std::span<const float> values = batch.values_of(factor);
    for (std::size_t i = 0; i < fitness.size(); ++i) fitness[i] *= saturate(values[i]);
  }
  for (std::size_t i = 0; i < fitness.size(); ++i) {
    const auto has = [&](Trait trait) { return surface.traits.of(trait)[i] > 0; };
    const bool is_in_sea = sea_level_ && surface.traits.of(Trait::altitude)[i] <= *sea_level_;
    if (is_in_sea || has(Trait::pads) || has(Trait::lanes) || has(Trait::water_depth)) fitness[i] = 0;
  }
  return fitness;
}

std::vector<float> ScatterRule::chances(Batch& batch, const Surface& surface, const Paint& paint) const {
  std::vector<float> all = early_chances(batch);
  if (std::ranges::all_of(all, [](float chance) { return chance == 0; })) return all;
  const Buffer<> fitness = fitness_on(batch, surface);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] *= materials_.allows(paint, i) ? fitness[i] : 0;
  return all;
}

std::vector<float> ScatterRule::thin(std::vector<Spot>& spots, Scratch& scratch) const {
  const OwnedPositions positions = positions_of(spots, dimensions_, scratch);
  Batch batch(positions, scratch);
  std::vector<float> chances = early_chances(batch);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < spots.size(); ++i) {
    if (draw_of(spots[i]) >= chances[i]) continue;
    spots[kept] = spots[i];
    chances[kept++] = chances[i];
  }
  spots.resize(kept);
  return chances;
}

std::vector<Placement> ScatterRule::place(std::vector<Spot> spots, const Seating& ground, Scratch& scratch) const {
  if (spots.empty()) return {};
  const std::vector<float> chances = thin(spots, scratch);
  if (spots.empty()) return {};

  const Surface surface = ground.seat(spots, scratch);
  KNOLL_ASSERT(surface.size() == spots.size());
  const OwnedPositions positions = positions_of(spots, dimensions_, scratch);
  Batch batch(positions, surface, scratch);
  const Buffer<> fitness = fitness_on(batch, surface);
  std::vector<std::uint32_t> fit;
  fit.reserve(spots.size());
  for (std::uint32_t i = 0; i < spots.size(); ++i) {
    if (draw_of(spots[i]) < chances[i] * fitness[i]) fit.push_back(i);
  }
  const Paint paint = materials_.allows_all() || fit.empty() ? Paint{} : weights_at(fit, batch, ground.painter());

  std::vector<Placement> objects;
  objects.reserve(fit.size());
  for (std::size_t passed = 0; passed < fit.size(); ++passed) {
    const std::size_t i = fit[passed];
    if (materials_.allows(paint, passed))
      objects.push_back(pose(spots[i], ground.compass_at(spots[i], surface.ups[i]), surface, i));
  }
  return objects;
}

Placement ScatterRule::pose(const Spot& spot, const Compass& compass, const Surface& surface,
                            std::size_t sample) const {
  const auto share = [&](int which) { return spot.random.with(which).share(); };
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
          .size = settings_.scale.at(share(5))};
}

}  // namespace knoll
