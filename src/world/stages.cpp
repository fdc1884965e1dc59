// What differs between the kinds of world is decided in `lay_out` and `shape_land`.

#include "world/stages.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "models/natural_rock.hpp"
#include "place/by_hand/drawn_roads.hpp"
#include "place/scatter/scatter.hpp"
#include "world/biomes/biome_materials.hpp"
#include "world/biomes/biome_scatter.hpp"
#include "world/built_rules.hpp"
#include "world/cover.hpp"
#include "world/domain/bounded_map.hpp"
#include "world/ground/keep_clear.hpp"
#include "world/heights/country_land.hpp"
#include "world/heights/height_landform.hpp"
#include "world/open_cells.hpp"
#include "world/settings/checks.hpp"
#include "world/settings/digest.hpp"
#include "world/tiles/tile_map.hpp"
#include "world/volume/strokes.hpp"
#include "world/volume/volume_landform.hpp"
#include "world/volume/voxel_ground.hpp"
#include "world/watershed/watershed.hpp"

namespace knoll {
namespace {

/// Gives each built-in rock the texture of the ground's own rock, and its colour unless the recipe has tinted it.
void texture_rocks(const Settings& settings, const Palette& palette, std::vector<ObjectRule>& rules) {
  std::vector<std::shared_ptr<RockSkin>> skins(palette.size() + 1);
  for (ObjectRule& rule : rules) {
    if (rule.model.form != NaturalForm::rock) continue;
    const ScatterSettings* const scatter = rule.scatter ? &rule.scatter->settings() : nullptr;
    const std::optional<std::size_t> bedrock = palette.bedrock(scatter != nullptr ? scatter->materials : Names());
    std::shared_ptr<RockSkin>& skin = skins[bedrock.value_or(palette.size())];
    const auto plain = [] { return Material{{}, std::make_shared<TextureSet>(make_texture(BuiltInTexture::rock))}; };
    if (!skin) skin = rock_skin(bedrock ? palette.deferred(*bedrock) : plain);
    const bool is_untinted =
        scatter != nullptr ? !scatter->tint : rule.placed && !settings.by_hand->objects[*rule.placed].tint;
    rule.model.natural = natural_rock(rule.model, skin, !is_untinted, scatter != nullptr ? scatter->scale.high : 1);
  }
}

/// Disables muted materials and rules. They stay in their lists, so the indices that a game uses do not shift.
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

Names names_in(const Palette& palette) {
  Names names(palette.size());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = palette.name(i);
  return names;
}

Land land_of(const Layout& layout, const Shape& shape, const Materials& materials) {
  return {layout.domain->cell(), shape.landform->heights(), layout.settings.sea_level, names_in(materials.palette)};
}

ObjectRule site_rule(const std::shared_ptr<const SitePlanner>& planner, const SiteRule& own, const Scale& scale,
                     FieldCompiler& fields) {
  ObjectRule rule(own.info(fields), scale, [planner, &own](const Ground& ground, const CellBox& box, Scratch& scratch) {
    return own.place(planner->sites(own.position(), box, ground.edits().requested_sites, scratch), ground, scratch);
  });
  rule.sites = &own;
  return rule;
}

TownReuse reuse_of(std::vector<TownSettings> towns, const CompileOptions& options) {
  TownReuse reuse{options.earlier != nullptr ? options.earlier->compiled().towns.get() : nullptr};
  for (TownSettings& town : towns) {
    Digest digest;
    add_values(digest, describe(town));
    reuse.digests.push_back(digest.value());
  }
  return reuse;
}

/// What stands in a tile map's cells is part of its play, so scatter gives way to it.
Obstacles obstacles_in_cells(const ObjectRule& rule) {
  const auto find = [produce = rule.produce](const Ground& ground, const Vicinity& vicinity, Scratch& scratch) {
    return produce(ground, {vicinity.box.grown(vicinity.distance / ground.domain().cell())}, scratch);
  };
  return {find, rule.bulk, rule.min_distance};
}

/// Gives the scatter rules, which come first among the rules, their producers.
void lay_out_scatter(std::span<const std::shared_ptr<const ScatterRule>> scatter, std::span<ObjectRule> rules,
                     const std::shared_ptr<const Ground>& ground) {
  std::vector<Obstacles> obstacles;
  for (const ObjectRule& rule : rules.subspan(scatter.size())) {
    if (rule.bulk.radius > 0) obstacles.push_back(obstacles_in_cells(rule));
  }
  for (std::size_t i = 0; i < scatter.size(); ++i) {
    ObjectRule& rule = rules[i];
    double later = 0;
    for (std::size_t j = i + 1; j < scatter.size(); ++j) later = std::max(later, rules[j].bulk.largest);
    const bool is_solid = rule.bulk.radius > 0;
    const Scatterer own = ground->scatter(scatter[i], is_solid && later > 0 ? rule.bulk.largest + later : 0);
    rule.produce = is_solid ? keeping_clear(own.produce, rule.bulk, obstacles, ground) : own.produce;
    if (is_solid) obstacles.push_back({own.find, rule.bulk, rule.min_distance});
  }
}

/// A lower bound on the distance from a foot to the towns, the drawn roads and the placed objects. It is empty if there
/// are none.
std::function<double(const DVec3&)> clearance_of(const Construction& built,
                                                 std::vector<std::shared_ptr<const Ribbon>> beds,
                                                 const HeightDomain& domain) {
  std::vector<Ball> plots;
  for (const PlacedObject& object : built.objects) {
    const Plot& plot = object.model.plot;
    if (!object.settings.mute && plot.reach() > 0)
      plots.push_back(object.pad ? object.pad->footprint() : Ball{domain.foot_under(plot.origin), plot.reach()});
  }
  if (built.towns->is_empty() && plots.empty() && beds.empty()) return {};
  return [towns = built.towns, plots = std::move(plots), beds = std::move(beds)](const DVec3& foot) {
    double least = towns->clearance(foot);
    for (const Ball& plot : plots) least = std::min(least, length(foot - plot.centre) - plot.radius);
    for (const auto& bed : beds) least = std::min(least, bed->distance_to(foot, least + bed->reach()) - bed->reach());
    return least;
  };
}

}  // namespace

Layout lay_out(const Recipe& recipe, const Loader& loader, Diagnostics& faults) {
  Layout layout{recipe.read(faults), {}, {}};
  Settings& settings = layout.settings;
  check_settings(settings, recipe, faults);
  if (has_known_kind(faults)) {
    check_volume(settings, faults);
    check_tiles(settings, recipe, faults);
  }
  apply_mutes(settings);
  const Scale scale(settings.world_scale);
  switch (settings.kind) {
    case Kind::endless:
      layout.domain = layout.chart = make_plane(settings.spacing, scale);
      break;
    case Kind::planet:
      layout.domain = layout.chart = make_sphere(settings.radius.value_or(600), settings.spacing, scale);
      break;
    case Kind::region:
      layout.domain = layout.chart = bounded_map(settings, scale, recipe, loader, faults);
      break;
    case Kind::tiles:
      layout.domain = layout.chart = tiles_domain(settings, scale, recipe, faults);
      break;
    case Kind::volume:
      layout.domain = make_octree(voxel_space_of(settings), scale,
                                  unit(vector_of(settings.volume.up.value_or(Axes{})), DVec3(0, 1, 0)));
      break;
  }
  return layout;
}

Shape shape_land(const Layout& layout, FieldCompiler& fields, const CompileOptions& options) {
  const Settings& settings = layout.settings;
  define_zones(settings.zones, fields);
  define_climate(settings.climate, fields);
  if (settings.kind == Kind::volume)
    return {std::make_shared<VolumeLandform>(layout.domain, settings, fields, options.jobs)};

  KNOLL_ASSERT(layout.chart != nullptr);
  Shape shape;
  if (settings.kind == Kind::tiles) {
    shape.cells = std::make_shared<cells::CellMap>(*settings.tiles, fields.space.size, fields.seed, fields.loader,
                                                   fields.diagnostics);
    define_cell_fields(shape.cells, fields);
  }
  const Region::MapSlot maps = fields.whole_map != nullptr ? Region::define_masks(fields) : nullptr;
  const bool is_unbounded = settings.kind == Kind::endless || settings.kind == Kind::planet;
  const Watershed::LandSlot land = is_unbounded ? Watershed::define_masks(fields) : nullptr;
  BiomeStage biomes(settings, layout.chart, fields);
  const Field height = biomes.shape(fields.stack(settings.height, Path{{"height"}}, Stage::shape));
  if (maps) {
    const Region* const earlier = options.earlier != nullptr ? options.earlier->compiled().shape.region.get() : nullptr;
    shape.region = std::make_shared<Region>(settings, height, maps, fields, Region::Options{options.is_draft, earlier});
  }
  std::shared_ptr<const Watershed> watershed;
  if (land) {
    const Watershed* const earlier = options.earlier ? options.earlier->compiled().shape.watershed.get() : nullptr;
    watershed = std::make_shared<Watershed>(settings, layout.chart, height, land, fields,
                                            Watershed::Options{options.is_draft, options.cached_tiles, earlier});
    // Otherwise only the masks use it.
    if (!settings.water.changes_ground()) watershed = nullptr;
    shape.watershed = watershed;
  }
  const auto landform = std::make_shared<HeightLandform>(
      layout.chart, height, HeightLandform::Water{shape.region, watershed}, settings, fields);
  shape.landform = landform;
  shape.water = landform->relief().water;
  shape.finish_hash = landform->relief().hash;
  shape.biomes = biomes.cover(landform->field());
  return shape;
}

Materials compile_materials(const Layout& layout, const Shape& shape, FieldCompiler& fields) {
  std::vector<MaterialSettings> settings = layout.settings.materials;
  if (settings.empty()) settings = shape.cells ? default_tile_materials() : shape.landform->default_materials();
  if (layout.settings.materials.empty() && !shape.cells) give_way_to_biomes(settings, *layout.settings.biomes);
  JoinedMaterials all = join_materials(settings, *layout.settings.biomes, shape.biomes, fields);
  auto painter = std::make_shared<const Painter>(settings, shape.landform->heights(), fields, layout.settings.paint,
                                                 std::move(all.underlay));
  Palette palette(all.looks, fields.loader, fields.diagnostics, all.paths);
  return {std::move(settings), std::move(painter), std::move(palette)};
}

Construction build_on(const Layout& layout, const Shape& shape, const Materials& materials,
                      const CompileOptions& options, FieldCompiler& fields) {
  const Settings& settings = layout.settings;
  Construction built;
  built.towns = std::make_shared<Towns>(settings.towns, shape.landform->land_for_towns(settings.towns),
                                        reuse_of(settings.towns, options), fields);
  Earthworks earthworks = built.towns->earthworks();
  const auto level = [&] { built.ground = shape.landform->ground(earthworks, materials.painter); };
  level();
  const bool has_heights = built.ground->heights() != nullptr;
  built.objects = plan_objects(settings.by_hand->objects, *built.ground, settings.sea_level, fields);
  std::vector<std::shared_ptr<const ObjectPad>> pads;
  for (const PlacedObject& object : built.objects) {
    if (!object.pad) continue;
    pads.push_back(object.pad);
    earthworks.add(has_heights ? outside_towns(object.pad, built.towns) : object.pad, object.pad->footprint());
  }
  if (!pads.empty()) level();
  const auto roads = std::make_shared<Roads>(built.towns->roads());
  built.roads = roads;
  if (!has_heights) return built;

  RoadLand land = land_for_roads(built.ground, shape.water, settings.sea_level);
  land.towns = built.towns;
  land.pads = std::move(pads);
  for (const auto& [own, model, id, is_seated, pad] : built.objects) {
    if (!own.mute && model.info.footprint && !model.info.model.parts.empty())
      land.buildings.emplace_back(model.info.name, model.plot);
  }
  const auto beds = draw_roads(settings.by_hand->roads, land, fields, *roads, earthworks);
  if (!beds.empty()) level();
  const double cache_share =
      std::max(static_cast<double>(options.cached_tiles) / static_cast<double>(CompileOptions().cached_tiles), 1.0);
  const BuiltLand fixed{
      layout.chart, shape.landform, built.ground, shape.water, land, roads, clearance_of(built, beds, *layout.chart),
      cache_share};
  built.country = Country::of(settings.towns, *settings.highways, land_for_country(fixed, settings), fields);
  Edits edits = built.ground->edits();
  if (built.country) {
    const auto all = std::make_shared<Roads>(*roads);
    all->add(built.country);
    built.roads = all;
    built.country->add_to(edits.earthworks);
  }
  built.sites = std::make_shared<SitePlanner>(settings.lanes, settings.sites, land_of(layout, shape, materials),
                                              ground_for_sites(fixed, built.country, settings), fields);
  built.sites->add_to(edits.earthworks);
  if (shape.cells) open_cells(*shape.cells, settings, built.objects, beds, fields, edits);
  built.ground = built.ground->with(std::move(edits));
  return built;
}

Population populate(const Layout& layout, const Shape& shape, const Materials& materials, const Construction& built,
                    const Ground& dug, FieldCompiler& fields) {
  const Land land = land_of(layout, shape, materials);
  const Scale& scale = layout.domain->scale();
  std::vector<ObjectRule> rules;
  const auto scatter = compile_scatter(layout.settings, shape.biomes, land, fields);
  for (const auto& rule : scatter) rules.emplace_back(rule->info(fields), scale, Producer()).scatter = rule;
  if (built.sites) {
    for (const SiteRule& rule : built.sites->rules()) rules.push_back(site_rule(built.sites, rule, scale, fields));
  }
  add_town_rules(built, rules);
  if (shape.cells) add_cell_rules(shape.cells, land, scale, fields, rules);
  lay_out_scatter(scatter, rules, built.ground);
  Population all{std::move(rules), {}};
  add_placed(layout.settings, built, dug, fields, all);
  texture_rocks(layout.settings, materials.palette, all.rules);
  all.cover = compile_cover(layout.settings, land, materials.palette, fields);
  return all;
}

std::shared_ptr<const Ground> apply_recipe_edits(const Layout& layout, const Materials& materials,
                                                 std::shared_ptr<const Ground> ground, const CompileOptions& options,
                                                 Diagnostics& faults) {
  if (ground->voxels() == nullptr) return ground;
  VolumeSettings settings = layout.settings.volume;
  // A draft keeps its crumbs (small loose pieces), because finding them visits the whole surface.
  if (options.is_draft) settings.crumbs = 0;
  Edits edits = ground->edits();
  edits.bricks =
      apply_strokes(ground->voxels()->natural(), settings, names_in(materials.palette), options.jobs, faults);
  return ground->with(std::move(edits));
}

}  // namespace knoll
