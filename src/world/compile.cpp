// From a recipe to a World. What differs between the kinds of world is decided here.

#include <fmt/format.h>

#include <algorithm>

#include "base/float_mode.hpp"
#include "base/limits.hpp"
#include "world/bounds.hpp"
#include "world/checks.hpp"
#include "world/compiled.hpp"
#include "world/region.hpp"
#include "world/tile_map.hpp"
#include "world/town_ground.hpp"
#include "world/volume.hpp"
#include "world/world.hpp"

namespace knoll {
namespace {

const Path height_path{{"height"}};

std::shared_ptr<const Domain> domain_for(Settings& settings, const Recipe& recipe, const Loader& loader,
                                         Diagnostics& faults) {
  const Path kind_path{{"kind"}};
  const bool kind_is_unread =
      std::ranges::any_of(faults, [&](const Diagnostic& fault) { return fault.path == kind_path; });
  if (settings.kind != Kind::region && !kind_is_unread) refuse_whole_map_steps(recipe, faults);
  if (!kind_is_unread) check_volume(settings, faults);
  if (!kind_is_unread) check_tiles(settings, recipe, faults);
  if (settings.size && (settings.kind == Kind::endless || settings.kind == Kind::planet) && !kind_is_unread) {
    faults.push_back({.message = "this kind of world has no size",
                      .hint = "remove it, or write kind = \"region\"",
                      .path = {{"size"}},
                      .about_key = true});
  }
  if (settings.kind == Kind::planet)
    return make_sphere(settings.radius.value_or(600), settings.spacing, settings.world_scale);
  if (settings.radius && !kind_is_unread) {
    faults.push_back({.message = "only a planet has a radius",
                      .hint = "remove it, or write kind = \"planet\"",
                      .path = {{"radius"}},
                      .about_key = true});
  }
  if (settings.kind == Kind::volume) return make_box(settings);
  if (settings.kind == Kind::tiles) return tiles_domain(settings, recipe, faults);
  if (settings.kind == Kind::region) return region_domain(settings, recipe, loader, faults);
  return make_plane(settings.spacing, settings.world_scale);
}

/// The field's range, as far as the ground follows it.
Range ground_range(const Field& height, FieldCompiler& fields) {
  // A field that was refused may be the very one that takes too long.
  if (has_errors(fields.diagnostics)) return {0, 1};
  const Range range = height.measure_range();
  const double floor = -Ground::deepest * fields.space.radius;
  if (fields.space.radius == 0 || range.low >= floor) return range;
  fields.diagnostics.push_back(
      {.message =
           fmt::format("the ground sinks to {:.0f} m, to or through the planet's centre, and is held at {:.0f} m",
                       range.low, floor),
       .hint = "make the radius larger, or the amplitudes smaller",
       .path = height_path,
       .severity = Severity::warning});
  return {floor, std::max(range.high, floor)};
}

Land land_of(const Compiled& world) {
  Land land{*world.domain, world.heights, world.settings.sea_level, world.settings.world_scale, {}};
  for (std::size_t i = 0; i < world.palette.size(); ++i) land.materials.push_back(world.palette.name(i));
  return land;
}

/// What lanes and sites are planned on.
NaturalGround natural_ground_of(const Compiled& world) {
  const auto sound = [&world](std::span<const DVec3> feet, Scratch& scratch) {
    std::vector<Sounding> soundings(feet.size());
    if (feet.empty()) return soundings;
    std::ranges::transform(world.natural.altitudes(feet, scratch), soundings.begin(), [&](float altitude) {
      return Sounding{altitude, altitude > world.settings.sea_level.value_or(-limits::coordinate)};
    });
    for (std::size_t i = 0; world.region && i < feet.size(); ++i)
      soundings[i] = world.region->sound(feet[i], soundings[i]);
    keep_clear_of_towns(world, feet, soundings);
    return soundings;
  };
  const auto seat = [&world](std::span<const Spot> spots, Scratch& scratch) {
    return world.natural.seat(spots, scratch);
  };
  return {*world.domain, world.domain->space(), sound, {seat, world.painter}};
}

/// What is muted keeps its place, and so its number for a game.
void apply_mutes(Settings& settings) {
  for (MaterialSettings& material : settings.materials) {
    if (material.mute) material.where = {.mask = {0}};
  }
  for (ScatterSettings& rule : settings.scatter) {
    if (rule.mute) rule.density = {0};
  }
  for (SiteSettings& rule : settings.sites) {
    if (rule.mute) rule.count = Input{0};
  }
}

}  // namespace

Compiled::Compiled(Settings read, std::shared_ptr<const Domain> shape, std::shared_ptr<const Region> map,
                   FieldCompiler& compiler)
    : settings(std::move(read)),
      domain(std::move(shape)),
      region(std::move(map)),
      density(settings.kind == Kind::volume ? std::make_shared<Density>(settings, compiler) : nullptr),
      height(region ? region->height()
                    : held_at_edges(compiler.stack(settings.height, height_path, Stage::shape), compiler.space)),
      heights(region ? region->heights() : (density ? density->altitudes : ground_range(height, compiler))),
      towns(density ? Towns(settings.towns, density->land_for_towns(settings), compiler)
                    : plan_towns_on_heights(*this, compiler)),
      natural(domain, with_towns(height, towns)),
      painter(settings.materials, heights, compiler),
      palette(settings.materials, settings.world_scale, compiler.loader, compiler.diagnostics),
      land(land_of(*this)),
      earthworks(settings.lanes, settings.sites, land, natural_ground_of(*this), compiler) {
  scatter.reserve(settings.scatter.size());
  rules.reserve(settings.scatter.size() + settings.sites.size());
  for (const ScatterSettings& rule : settings.scatter)
    rules.push_back(
        scatter.emplace_back(rule, static_cast<std::uint32_t>(scatter.size()), land, compiler).about(compiler));
  for (const SiteRule& rule : earthworks.rules()) rules.push_back(rule.about(compiler));
  rules.insert(rules.end(), towns.rules().begin(), towns.rules().end());
  fields = compiler.finish();
}

Result<World> World::compile(const Recipe& recipe, const Loader& loader, const CompileOptions& options) {
  const ExactFloatMode mode;
  Diagnostics faults;
  Settings settings = recipe.read(faults);
  check_settings(settings, recipe, faults);
  apply_mutes(settings);

  const Loader files = remembering(loader);
  const std::shared_ptr<const Domain> domain = domain_for(settings, recipe, files, faults);
  FieldCompiler fields(domain->space(), Random{}.with(settings.seed.text), settings.fields, files, faults);
  WholeMap whole = whole_map_of(settings, options);
  if (settings.kind == Kind::region) fields.whole_map = &whole;
  define_zones(settings.zones, fields);
  define_climate(settings.climate, fields);
  const auto tiles = settings.kind == Kind::tiles ? std::make_shared<TileMap>(settings, fields) : nullptr;
  if (settings.materials.empty() && tiles) settings.materials = usual_tile_materials();
  const auto region = fields.whole_map != nullptr ? std::make_shared<Region>(settings, fields, options) : nullptr;
  if (settings.materials.empty() && domain->space().box) settings.materials = {{.name = "rock", .texture_scale = 8}};
  if (settings.materials.empty()) {
    settings.materials = region ? usual_region_materials(settings, region->heights())
                                : usual_materials(settings.sea_level, domain->space().radius);
  }
  const auto compiled = whole.status ? std::make_shared<Compiled>(settings, domain, region, fields) : nullptr;
  if (region) region->prepare_masks(fields);
  if (tiles) tiles->add_rules(compiled->land, fields, compiled->rules);
  if (tiles) compiled->tiles = tiles;
  if (!whole.status) {
    if (whole.status.error().front().path.steps.empty()) return failure(whole.status);
    faults.push_back(whole.status.error().front());
  }
  if (compiled) compiled->is_draft = region ? region->is_draft() : options.is_draft && settings.volume.crumbs > 0;
  if (compiled && compiled->density) {
    if (options.is_draft) settings.volume.crumbs = 0;
    compiled->volume = std::make_shared<Volume>(compiled->density, compiled->towns, settings, compiled->land.materials,
                                                options.jobs, faults);
  }
  recipe.locate(faults);
  if (has_errors(faults)) return tl::unexpected(std::move(faults));
  compiled->warnings = std::move(faults);
  return World(compiled);
}

}  // namespace knoll
