#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "base/hash.hpp"
#include "scene/model_fit.hpp"
#include "scene/plant_shape.hpp"

namespace knoll {

/// Every natural plant has three meshes and an impostor, each of one part.
constexpr std::size_t natural_plant_levels = 4;

/// What a rule asks of a built-in plant.
struct PlantRequest {
  std::optional<Color> tint = {};
  PlantShape shape = {};
  Random seed = {};
  ModelFit fit = {};
  double scale = 1;
};

/// The value for `Model::natural`, which is empty unless the built-in model is a plant. The natural plant is no taller
/// than the faceted one and reaches no further, so that it stays within the bounds of its chunk.
std::function<const Model&()> natural_plant(const std::string& name, const PlantRequest& request);

}  // namespace knoll
