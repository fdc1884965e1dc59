// Descriptions of all that a recipe can hold, made from the parameter declarations.
#pragma once

#include <string>

namespace knoll {

/// The text of docs/recipe.md.
std::string recipe_reference();
/// The text of docs/recipe.schema.json.
std::string recipe_schema();

}  // namespace knoll
