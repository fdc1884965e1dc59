#pragma once

#include "world/settings/recipe.hpp"

namespace knoll {

/// Whether a recipe of the kind in `settings` may have a top-level key.
bool takes_key(const Settings& settings, std::string_view key);
/// Whether a recipe of that kind may have a layer of the given type.
bool takes_layer(const Settings& settings, std::string_view type);

/// False if `kind` itself has a fault. The checks that depend on the kind are then skipped, since they would mislead.
bool has_known_kind(const Diagnostics& faults);

/// Reports keys that conflict with each other, as far as that can be told without compiling a field or loading a file.
void check_settings(const Settings& settings, const Recipe& recipe, Diagnostics& faults);

}  // namespace knoll
