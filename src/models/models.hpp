#pragma once

#include <optional>
#include <string_view>

#include "base/hash.hpp"
#include "base/values.hpp"
#include "scene/model.hpp"

namespace knoll {

Names built_in_model_names();

/// Generates a built-in model, or nothing if there is none of that name. It reaches a little below its origin, so
/// that no gap shows on a slope.
std::optional<Model> make_model(std::string_view name, std::optional<Color> tint, Random seed);

}  // namespace knoll
