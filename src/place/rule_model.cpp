#include "place/rule_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/buildings/blueprints.hpp"
#include "models/models.hpp"
#include "models/natural_plant.hpp"
#include "scene/color.hpp"

namespace knoll {
namespace {

/// Warns of what is usually an accident of exporting: a wrong unit, or an origin far from the base. Each warning stops
/// once the recipe has the key that it names.
void warn_of_misfit(const ModelRequest& request, const ModelFit& fit, const Model& model, const Path& path,
                    Diagnostics& faults) {
  const auto warn = [&](const std::string& what, std::string hint) {
    faults.push_back({.message = fmt::format("the model '{}' {}", request.name, what),
                      .hint = std::move(hint),
                      .path = path,
                      .severity = Severity::warning});
  };
  const ModelBounds box = model.bounds();
  const DVec3 size = box.high - box.low;
  const double width = std::max(size.x, size.z);
  const double longest = std::max(width, size.y);
  if (!fit.height && !request.scale) {
    const std::string measures = fmt::format("is {:.4g} m tall and {:.4g} m wide", size.y, width);
    if (std::min(longest, longest * request.object_scale) > (request.is_building ? 400 : 150)) {
      warn(measures, "set 'height' to how tall it should be, or 'scale' to 0.01 if it is in centimetres");
    } else if (std::max(longest, longest * request.object_scale) < 0.03) {
      warn(measures, "set 'height' to how tall it should be, or enlarge it with 'scale'");
    } else if (request.is_building && width < 2.5 && size.y < 4) {
      warn(measures + ", which is small for a building",
           "enlarge it with 'scale', or set 'height' to how tall it should be");
    }
  }
  if (fit.pivot) return;
  const std::string seat =
      R"(set pivot = "base" to stand it on the middle of its base, or pivot = "origin" if this is meant)";
  const double aside =
      length(DVec3(std::clamp(0.0F, box.low.x, box.high.x), 0, std::clamp(0.0F, box.low.z, box.high.z)));
  if (aside > width / 2) {
    warn(fmt::format("stands {:.4g} m to the side of its origin", aside), seat);
  } else if (fit.sink == 0 && -box.low.y > std::max(0.35 * size.y, 0.02 * width)) {
    warn(fmt::format("is buried: it reaches {:.4g} m below its origin, and is {:.4g} m tall", -box.low.y, size.y),
         seat);
  } else if (fit.sink == 0 && box.low.y > longest / 4) {
    warn(fmt::format("floats {:.4g} m above its origin", box.low.y), seat);
  }
}

}  // namespace

Model model_for(const ModelRequest& request, Random seed, FieldCompiler& fields, const Path& path) {
  const std::string& name = request.name;
  const ModelFit& fit = request.fit;
  const double scale = request.scale.value_or(1);
  const auto refuse = [&](std::string message, std::string hint) {
    fields.diagnostics.push_back({.message = std::move(message), .hint = std::move(hint), .path = path});
    return Model{};
  };
  if (std::optional<Model> built_in = make_model(lower_case(name), request.tint, seed)) {
    built_in->natural = natural_plant(built_in->name, {request.tint, request.plant, seed, fit, scale});
    apply_fit(fit, scale, *built_in);
    // The mesh may change between releases, so the ground that it takes up does not come from it.
    const double growth = scale * (fit.height ? *fit.height / nominal_height(built_in->name) : 1);
    built_in->radius = static_cast<float>(built_in->footing() * growth);
    return std::move(*built_in);
  }
  if (name == "grass" || name == "flowers" || name == "pebbles")
    return refuse(fmt::format("'{}' is ground cover, and no object", name), "write it under [[cover]]");
  if (std::ranges::count(town::all_blueprints(), lower_case(name), &town::Blueprint::name) > 0)
    return refuse(fmt::format("'{}' is a built-in building", name),
                  "it can stand in a town, or be placed under [[objects]]");
  if (name.find_first_of("./\\") == std::string::npos) {
    return refuse(fmt::format("there is no built-in model '{}'", name),
                  suggest(name, built_in_model_names()) + "; or the path of a .glb or .gltf file");
  }
  Result<Model> model = fields.loader.model ? fields.loader.model(name) : failure("the host gave no loader for models");
  if (!model)
    return refuse(fmt::format("cannot use the model '{}': {}", name, model.error()[0].message), model.error()[0].hint);
  model->name = name;
  for (const std::string& omission : model->omissions) {
    fields.diagnostics.push_back({.message = fmt::format("the model '{}' lacks a map: {}", name, omission),
                                  .hint = "check that its other files are beside it",
                                  .path = path,
                                  .severity = Severity::warning});
  }
  for (std::size_t level = 0; level < model->level_count(); ++level) {
    for (ModelPart& part : model->level(level)) part.color *= to_linear(request.tint.value_or(Color{}));
  }
  apply_fit(fit, scale, *model);
  const ModelBounds box = model->bounds();
  const Vec3 size = box.high - box.low;
  if (fit.height && !(size.y > 1e-5F * std::max(size.x, size.z))) {
    return refuse(fmt::format("the model '{}' is flat, so it cannot be given a 'height'", name),
                  "size it with 'scale', or stand it up with 'model_up'");
  }
  if (!std::isfinite(model->reach()))
    return refuse(fmt::format("the model '{}' is too large to measure", name), "make its 'scale' or 'height' smaller");
  warn_of_misfit(request, fit, *model, path, fields.diagnostics);
  return std::move(*model);
}

}  // namespace knoll
