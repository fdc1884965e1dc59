// From a recipe to a World. What differs between the kinds of world is decided here.

#include <fmt/format.h>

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

std::shared_ptr<const Domain> domain_for(const Settings& settings, Diagnostics& faults) {
  if (settings.kind == Kind::planet)
    return make_sphere(settings.radius.value_or(600), settings.spacing, settings.world_scale);
  const Path kind_path{{"kind"}};
  const bool kind_is_unread =
      std::ranges::any_of(faults, [&](const Diagnostic& fault) { return fault.path == kind_path; });
  if (settings.radius && !kind_is_unread) {
    faults.push_back({.message = "only a planet has a radius",
                      .hint = "remove it, or write kind = \"planet\"",
                      .path = {{"radius"}},
                      .about_key = true});
  }
  return make_plane(settings.spacing, settings.world_scale);
}

/// The field's range, as far as the ground follows it.
Range ground_range(const Field& height, FieldCompiler& fields) {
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

std::vector<ScatterRule> scatter_rules(const Settings& settings, Land land, const Palette& palette,
                                       FieldCompiler& fields) {
  for (std::size_t i = 0; i < palette.size(); ++i) land.materials.push_back(palette.name(i));
  std::vector<ScatterRule> rules;
  rules.reserve(settings.scatter.size());
  std::map<std::string, std::string> names_by_salt;
  for (const ScatterSettings& rule : settings.scatter) {
    const Path path = Path{{"scatter"}} / rules.size();
    const std::string& name =
        rules.emplace_back(rule, static_cast<std::uint32_t>(rules.size()), land, fields).name();
    const auto [earlier, is_new] = names_by_salt.try_emplace(salt_of(rule.salt, rule.name, path), name);
    if (is_new || earlier->second == name) continue;
    fields.diagnostics.push_back(
        {.message = fmt::format("this rule has the salt of '{}', so their objects would share ids", earlier->second),
         .hint = "give one of them another salt",
         .path = path / "salt"});
  }
  return rules;
}

}  // namespace

World::World(Settings settings, std::shared_ptr<const Domain> domain, FieldCompiler& fields)
    : settings_(std::move(settings)),
      domain_(std::move(domain)),
      height_(fields.stack(settings_.height, height_path, Stage::shape)),
      heights_(ground_range(height_, fields)),
      ground_(domain_, height_),
      painter_(settings_.materials, heights_, fields),
      palette_(settings_.materials, settings_.world_scale, fields.loader, fields.diagnostics),
      scatter_(scatter_rules(settings_, {*domain_, heights_, settings_.sea_level, settings_.world_scale, {}}, palette_, fields)),
      fields_(fields.finish()) {}

Result<World> World::compile(const Recipe& recipe, const Loader& loader) {
  const ExactFloatMode mode;
  Diagnostics faults;
  Settings settings = recipe.read(faults);
  check_shape(settings, faults);

  const std::shared_ptr<const Domain> domain = domain_for(settings, faults);
  if (settings.materials.empty()) settings.materials = usual_materials(settings.sea_level, domain->space().radius);
  FieldCompiler fields(domain->space(), Random{}.with(settings.seed.text), settings.fields, loader, faults);
  define_zones(settings.zones, fields);
  define_climate(settings.climate, fields);
  World world(settings, domain, fields);
  recipe.locate(faults);
  if (has_errors(faults)) return tl::unexpected(std::move(faults));
  world.warnings_ = std::move(faults);
  return world;
}

}  // namespace knoll
