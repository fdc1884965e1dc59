#pragma once

#include "field/compiler.hpp"
#include "world/settings/settings.hpp"

namespace knoll {

/// Warns of each zone that nothing has used, and whose name is nearly a biome's. Others may be meant for a game.
void warn_of_misspelt_zones(const Settings& settings, FieldCompiler& fields);

/// Warns of each biome that holds nothing, and whose name is that of a built-in one or nearly that of another.
void warn_of_empty_biomes(const Settings& settings, Diagnostics& faults);

}  // namespace knoll
