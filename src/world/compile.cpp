// From a recipe to a World, through the stages.

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "base/float_mode.hpp"
#include "field/image/map_layout.hpp"
#include "field/whole_map.hpp"
#include "world/biomes/biome_zones.hpp"
#include "world/settings/digest.hpp"
#include "world/settings/includes.hpp"
#include "world/stages.hpp"

namespace knoll {
namespace {

/// Gives faults their files, lines and columns.
using Locator = std::function<void(Diagnostics&)>;

WholeMap whole_map_of(const Settings& settings, const CompileOptions& options) {
  const Axes size = settings.size.value_or(Axes{});
  const auto samples = [&](double metres) {
    return static_cast<std::size_t>(round_to_int(metres / settings.spacing)) + 1;
  };
  return {samples(size.x), samples(size.z), settings.spacing, settings.sea_level, options.jobs, options.max_memory};
}

/// The error to return when the whole-map steps have failed. A fault without a path means that the work was cancelled,
/// and then the recipe's other faults are left out.
tl::unexpected<Diagnostics> stopped(const WholeMap& whole, const Locator& locate, Diagnostics faults) {
  KNOLL_ASSERT(!whole.status);
  if (whole.status.error().front().path.steps.empty()) return failure(whole.status);
  faults.push_back(whole.status.error().front());
  locate(faults);
  return tl::unexpected(std::move(faults));
}

/// The same loader, except that it lists the rasters that it gives.
Loader listing_rasters(Loader loader, const std::shared_ptr<std::vector<SharedRaster>>& rasters) {
  if (!loader.raster) return loader;
  loader.raster = [load = loader.raster, list = std::weak_ptr(rasters)](const std::string& path,
                                                                        const RasterHints& hints) {
    Result<SharedRaster> raster = load(path, hints);
    if (raster && !list.expired()) list.lock()->push_back(*raster);
    return raster;
  };
  return loader;
}

std::uint64_t digest_of_rasters(const std::vector<SharedRaster>& rasters) {
  Digest digest;
  for (const SharedRaster& raster : rasters) {
    std::visit([&](const auto& grid) { digest.add(grid.values); }, raster->samples);
    digest.add(std::array<std::uint64_t, 6>{raster->samples.index(), raster->width(), raster->rows(), raster->bits,
                                            raster->is_metres ? 1U : 0U, raster->nodata ? 1U : 0U});
    digest.add(std::array{raster->nodata.value_or(0)});
    digest.add(std::array{raster->cell.value_or(DVec2(0))});
    digest.add(std::array{raster->height_unit.value_or(0), raster->has_alpha ? 1.0 : 0.0});
    // The text of a coordinate system varies with PROJ's version. Where it matters, a reprojected raster is listed too.
    if (const std::optional<Georeference>& place = raster->place)
      digest.add(std::array{place->origin, place->across, place->down,
                            DVec2(place->is_degrees ? 1 : 0, place->system.empty() ? 1 : 0)});
  }
  return digest.value();
}

/// A draft has to be quick, so it keeps its rasters and hashes them only if it is asked to.
std::function<std::uint64_t()> rasters_digest_of(const std::vector<SharedRaster>& rasters, bool is_draft) {
  if (is_draft) return [rasters] { return digest_of_rasters(rasters); };
  return [digest = digest_of_rasters(rasters)] { return digest; };
}

/// The chunks that stand for a world in its hash may miss all of this.
std::uint64_t hand_hash_of(const Shape& shape, const Construction& built, const std::vector<Placement>& placed) {
  const auto drawn = std::span(built.roads->sets()).subspan(built.towns->roads().sets().size());
  if (drawn.empty() && placed.empty()) return shape.finish_hash;
  Digest digest;
  digest.add(std::array{shape.finish_hash});
  digest.add(placed);
  for (const PlacedObject& object : built.objects) digest.add(std::array{object.model.plot.reach()});
  for (const RoadSet& set : drawn) {
    for (const RoadPiece& piece : *set.pieces) {
      digest.add(std::array{piece.anchor});
      digest.add(piece.part.mesh.positions);
    }
  }
  return digest.value();
}

}  // namespace

Result<World> World::compile(const Recipe& recipe, const Loader& loader, const CompileOptions& options) {
  const ExactFloatMode mode;
  std::optional<JoinedRecipe> joined;
  if (has_includes(recipe)) {
    Result<JoinedRecipe> all = JoinedRecipe::of(recipe, loader);
    if (!all) return failure(all);
    joined = std::move(*all);
  }
  const Recipe& whole_recipe = joined ? joined->recipe() : recipe;
  const Locator locate = [&](Diagnostics& found) { joined ? joined->locate(found) : recipe.locate(found); };
  const auto rasters = std::make_shared<std::vector<SharedRaster>>();
  const Loader files = with_raster_cache(listing_rasters(loader, rasters));
  Diagnostics faults = joined ? joined->clashes() : Diagnostics();
  const Layout layout = lay_out(whole_recipe, files, faults);
  if (const Status status = whole_recipe.check_format(faults); !status) return failure(status);
  FieldCompiler fields(layout.domain->space(), randomness_of(layout.settings.seed), layout.settings.fields, files,
                       faults);
  MapLayout maps = lay_out_maps(layout.settings.height, layout.settings.fields, fields.space, files);
  maps.sea_level = layout.settings.sea_level;
  fields.maps = &maps;
  WholeMap whole = whole_map_of(layout.settings, options);
  if (layout.settings.kind == Kind::region) fields.whole_map = &whole;

  const Shape shape = shape_land(layout, fields, options);
  if (!whole.status) return stopped(whole, locate, std::move(faults));
  Materials materials = compile_materials(layout, shape, fields);
  const Construction built = build_on(layout, shape, materials, options, fields);
  std::shared_ptr<const Ground> ground = apply_recipe_edits(layout, materials, built.ground, options, faults);
  Population population = populate(layout, shape, materials, built, *ground, fields);
  std::map<std::string, Field> named_fields = fields.finish();
  warn_of_misspelt_zones(layout.settings, fields);
  warn_of_empty_biomes(layout.settings, fields.diagnostics);
  if (shape.region) shape.region->prepare_masks(fields);
  if (!whole.status) return stopped(whole, locate, std::move(faults));

  locate(faults);
  if (has_errors(faults)) return tl::unexpected(std::move(faults));
  Settings settings = layout.settings;
  settings.materials = std::move(materials.settings);
  const bool is_draft = shape.water ? shape.water->is_draft() : options.is_draft && settings.volume.crumbs > 0;
  return World(
      std::shared_ptr<const Compiled>(new Compiled{.settings = std::move(settings),
                                                   .warnings = std::move(faults),
                                                   .shape = shape,
                                                   .palette = std::move(materials.palette),
                                                   .towns = built.towns,
                                                   .roads = built.roads,
                                                   .country = built.country,
                                                   .sites = built.sites,
                                                   .rules = std::move(population.rules),
                                                   .ground = std::move(ground),
                                                   .fields = std::move(named_fields),
                                                   .is_draft = is_draft,
                                                   .hand_hash = hand_hash_of(shape, built, population.placed),
                                                   .rasters_digest = rasters_digest_of(*rasters, options.is_draft),
                                                   .map_frame = maps.is_true_to_scale ? maps.frame : std::nullopt,
                                                   .cover = population.cover}));
}

}  // namespace knoll
