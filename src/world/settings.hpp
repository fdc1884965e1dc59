#pragma once

#include <optional>
#include <vector>

#include "field/layer.hpp"
#include "paint/painter.hpp"
#include "scene/look.hpp"

namespace knoll {

enum class Kind : std::uint8_t { endless };

/// A recipe, read and typed.
struct Settings {
  int format = 1;
  Kind kind = Kind::endless;
  Seed seed = {"0"};
  double spacing = 1;
  double world_scale = 1;
  std::optional<double> sea_level = {};
  Stack height = {};
  NamedStacks fields = {};
  std::vector<MaterialSettings> materials = {};
  Look look = {};
};

Params describe(Settings& settings);

/// The recipe's word for a kind.
std::string name_of(Kind kind);

/// The text of docs/recipe.md and of docs/recipe.schema.json.
std::string recipe_reference();
std::string recipe_schema();

}  // namespace knoll
