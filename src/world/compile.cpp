// From a recipe to a World. What differs between the kinds of world is decided here.

#include <algorithm>

#include "base/float_mode.hpp"
#include "world/world.hpp"

namespace knoll {
namespace {

const Path height_path{{"height"}};

void check_shape(const Settings& settings, Diagnostics& faults) {
  const bool already_said =
      std::ranges::any_of(faults, [](const Diagnostic& fault) { return fault.path == height_path; });
  if (!settings.height.empty() || already_said) return;
  faults.push_back({.message = "the recipe gives the ground no shape",
                    .hint = "add a layer: the line [[height]], then type = \"noise\" and amplitude = 60",
                    .path = height_path});
}

}  // namespace

World::World(Settings settings, std::shared_ptr<const Domain> domain, FieldCompiler& fields, const Loader& loader)
    : settings_(std::move(settings)),
      domain_(std::move(domain)),
      height_(fields.stack(settings_.height, height_path, Stage::shape)),
      heights_(height_.measure_range()),
      ground_(domain_, height_),
      painter_(settings_.materials, heights_, fields),
      palette_(settings_.materials, settings_.world_scale, loader, fields.diagnostics),
      fields_(fields.finish()) {}

Result<World> World::compile(const Recipe& recipe, const Loader& loader) {
  const ExactFloatMode mode;
  Diagnostics faults;
  Settings settings = recipe.read(faults);
  check_shape(settings, faults);
  if (settings.materials.empty()) settings.materials = usual_materials(settings.sea_level);

  const std::shared_ptr<const Domain> domain = make_plane(settings.spacing, settings.world_scale);
  FieldCompiler fields(domain->space(), Random{}.with(settings.seed.text), settings.fields, faults);
  World world(settings, domain, fields, loader);
  recipe.locate(faults);
  if (has_errors(faults)) return tl::unexpected(std::move(faults));
  world.warnings_ = std::move(faults);
  return world;
}

}  // namespace knoll
