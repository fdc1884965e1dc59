#include "place/scatter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/exact.hpp"
#include "place/models.hpp"
#include "scene/color.hpp"

namespace knoll {
namespace {

Path path_of(std::uint32_t rule) { return Path{{"scatter"}} / rule; }

Model model_for(const ScatterSettings& settings, Random seed, const Loader& loader, const Path& path,
                Diagnostics& faults) {
  if (std::optional<Model> built_in = make_model(lower_case(settings.model), settings.tint, seed))
    return std::move(*built_in);
  if (settings.model.find_first_of("./\\") == std::string::npos) {
    faults.push_back({.message = fmt::format("there is no built-in model '{}'", settings.model),
                      .hint = suggest(settings.model, built_in_model_names()) + "; or the path of a .glb or .gltf file",
                      .path = path});
    return {};
  }
  Result<Model> model = loader.model ? loader.model(settings.model) : failure("the host gave no loader for models");
  if (!model) {
    faults.push_back({.message = fmt::format("cannot use the model '{}': {}", settings.model, model.error()[0].message),
                      .hint = model.error()[0].hint,
                      .path = path});
    return {};
  }
  model->name = settings.model;
  for (ModelPart& part : model->parts) part.color *= to_linear(settings.tint.value_or(Color{}));
  return std::move(*model);
}

/// The rotation that takes X, Y and Z to these perpendicular unit vectors (Shepperd's method).
std::array<float, 4> quaternion_of(const DVec3& x, const DVec3& y, const DVec3& z) {
  const std::array<std::array<double, 4>, 4> multiples{{{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                                                        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                                        {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                                        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
  std::size_t best = 3;
  for (std::size_t i = 0; i < 3; ++i) best = multiples[i][i] > multiples[best][best] ? i : best;
  const double factor = 0.5 / std::sqrt(multiples[best][best]);
  std::array<float, 4> rotation{};
  for (std::size_t i = 0; i < 4; ++i) rotation[i] = static_cast<float>(multiples[best][i] * factor + 0.0);
  return rotation;
}

bool reads_traits(const Source& source) { return !source.is_constant() && source.field.program()->reads_traits; }

OwnedPositions positions_of(std::span<const Spot> spots, std::size_t dimensions, Scratch& scratch) {
  const Buffer<DVec3> feet = scratch.take<DVec3>(spots.size());
  std::ranges::transform(spots, feet.begin(), &Spot::foot);
  return positions_at(feet, dimensions, scratch);
}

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
      param("clump_scale", rule.clump_scale).unit("m").limits(1e-3, 1e9).slider(5, 2000).help("Size of the groves"),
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
  return describe_identity(rule.name, rule.salt) + own + describe(rule.where);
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
      model_(model_for(settings, seed_, fields.loader, path_of(index) / "model", fields.diagnostics)),
      reach_(model_.reach() * settings.scale.high * land.world_scale),
      pattern_(land.chart, settings.min_distance, settings.randomness, seed_),
      condition_(settings.where, land.heights, fields, path_of(index), seed_),
      factors_{fields.input(settings.density, path_of(index) / "density", Stage::surface),
               fields.input(settings.zone, path_of(index) / "zone", Stage::surface)},
      clumps_({.scale = settings.clump_scale, .octaves = 3}, dimensions_, seed_.with("clumps"), 6) {
  if (settings_.name.empty()) settings_.name = fmt::format("scatter {}", index);
  for (const std::string& material : settings.materials) {
    materials_.push_back(
        static_cast<std::size_t>(std::ranges::find(land.materials, material) - land.materials.begin()));
    if (materials_.back() < land.materials.size()) continue;
    fields.diagnostics.push_back({.message = fmt::format("there is no material named '{}'", material),
                                  .hint = suggest(material, land.materials),
                                  .path = path_of(index) / "materials"});
  }
  const double closest = land.chart.layout().cell / 8;
  if (settings.min_distance < closest) {
    fields.diagnostics.push_back(
        {.message = "'min_distance' is under an eighth of the spacing, so a chunk would hold too many objects",
         .hint = fmt::format("make it at least {:.3g}, or make 'spacing' finer", 1.005 * closest),
         .path = path_of(index) / "min_distance"});
  }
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
  std::vector<Spot> spots = pattern_.spots_in(rect);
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
  const Paint paint = materials_.empty() ? Paint{} : ground.painter.paint(batch);

  std::vector<Object> objects;
  objects.reserve(spots.size());
  for (std::size_t i = 0; i < spots.size(); ++i) {
    if (draw_of(spots[i]) >= chances[i] * fitness[i]) continue;
    if (sea_level_ && surface.traits.of(Trait::altitude)[i] <= *sea_level_) continue;
    const auto weights = std::span(paint.weights).subspan(i * paint.stride, paint.stride);
    const auto strongest = static_cast<std::size_t>(std::ranges::max_element(weights) - weights.begin());
    if (materials_.empty() || std::ranges::count(materials_, strongest) > 0)
      objects.push_back(pose(spots[i], surface, i));
  }
  if (radius_ > 0 && sea_level_.value_or(-1) < 0) drop_cramped(objects, rect, ground, scratch);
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
  const Compass compass = chart_->compass(spot.foot);
  const auto level_direction = [&](double angle) {
    return compass.east * cos_degrees(angle) + compass.north * sin_degrees(angle);
  };
  DVec3 up = settings_.align > 0 ? unit(mix(compass.up, DVec3(surface.normals[sample]), settings_.align)) : compass.up;
  DVec3 right = level_direction(settings_.turn.at(share(2)));
  if (settings_.tilt.high > 0) {
    const double tilt = settings_.tilt.at(share(3));
    up = up * cos_degrees(tilt) + unit(cross(up, level_direction(360 * share(4)))) * sin_degrees(tilt);
  }
  const DVec3 front = unit(cross(right, up), compass.up);
  right = cross(up, front);
  return {.id = spot.random.bits,
          .position = surface.positions[sample],
          .rotation = quaternion_of(right, up, front),
          .scale = static_cast<float>(settings_.scale.at(share(5)) * world_scale_),
          .rule = index_};
}

}  // namespace knoll
