// From a recipe to a World, through the stages.

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "base/float_mode.hpp"
#include "field/whole_map.hpp"
#include "world/stages.hpp"

namespace knoll {
namespace {

WholeMap whole_map_of(const Settings& settings, const CompileOptions& options) {
  const Axes size = settings.size.value_or(Axes{});
  const auto samples = [&](double metres) {
    return static_cast<std::size_t>(round_to_int(metres / settings.spacing)) + 1;
  };
  return {samples(size.x), samples(size.z), settings.spacing, settings.sea_level, options.jobs, options.max_memory};
}

/// The error to return when the whole-map steps have failed. A fault without a path means that the work was cancelled,
/// and then the recipe's other faults are left out.
tl::unexpected<Diagnostics> stopped(const WholeMap& whole, const Recipe& recipe, Diagnostics faults) {
  KNOLL_ASSERT(!whole.status);
  if (whole.status.error().front().path.steps.empty()) return failure(whole.status);
  faults.push_back(whole.status.error().front());
  recipe.locate(faults);
  return tl::unexpected(std::move(faults));
}

}  // namespace

Result<World> World::compile(const Recipe& recipe, const Loader& loader, const CompileOptions& options) {
  const ExactFloatMode mode;
  const Loader files = with_raster_cache(loader);
  Diagnostics faults;
  const Layout layout = lay_out(recipe, files, faults);
  if (const Status status = recipe.check_format(faults); !status) return failure(status);
  FieldCompiler fields(layout.domain->space(), Random{}.with(layout.settings.seed.text), layout.settings.fields, files,
                       faults);
  WholeMap whole = whole_map_of(layout.settings, options);
  if (layout.settings.kind == Kind::region) fields.whole_map = &whole;

  const Shape shape = shape_land(layout, fields, options);
  if (!whole.status) return stopped(whole, recipe, std::move(faults));
  Materials materials = compile_materials(layout, shape, fields);
  const Construction built = build_on(layout, shape, materials, fields);
  Population population = populate(layout, shape, materials, built, fields);
  std::map<std::string, Field> named_fields = fields.finish();
  if (shape.region) shape.region->prepare_masks(fields);
  if (!whole.status) return stopped(whole, recipe, std::move(faults));
  std::shared_ptr<const Ground> ground = apply_recipe_edits(layout, materials, built.ground, options, faults);

  recipe.locate(faults);
  if (has_errors(faults)) return tl::unexpected(std::move(faults));
  Settings settings = layout.settings;
  settings.materials = std::move(materials.settings);
  const bool is_draft = shape.region ? shape.region->is_draft() : options.is_draft && settings.volume.crumbs > 0;
  return World(std::shared_ptr<const Compiled>(new Compiled{.settings = std::move(settings),
                                                            .warnings = std::move(faults),
                                                            .shape = shape,
                                                            .palette = std::move(materials.palette),
                                                            .towns = built.towns,
                                                            .sites = built.sites,
                                                            .population = std::move(population),
                                                            .ground = std::move(ground),
                                                            .fields = std::move(named_fields),
                                                            .is_draft = is_draft}));
}

}  // namespace knoll
