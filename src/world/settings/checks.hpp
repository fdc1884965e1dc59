#pragma once

#include "world/settings/recipe.hpp"

namespace knoll {

/// Whether a recipe of that kind may have a key at its top.
bool takes_key(const Settings& settings, std::string_view key);
/// Whether it may have a layer of a type.
bool takes_layer(const Settings& settings, std::string_view type);

/// False if `kind` itself has a fault. What a kind may not have is then not reported, since it would only mislead.
bool has_known_kind(const Diagnostics& faults);

/// Adds the faults that lie between keys, and that need no field or file to be found.
void check_settings(const Settings& settings, const Recipe& recipe, Diagnostics& faults);

}  // namespace knoll
