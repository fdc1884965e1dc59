// The natural ground under an edit. A log records it, and so knows its own world without depending on anything else in
// the recipe.
#pragma once

#include <optional>
#include <vector>

#include "world/world.hpp"

namespace knoll {

/// The natural height or density, in the recipe's metres, at a few points in the edit. Earthworks and strokes do not
/// count.
std::vector<float> ground_under(const World& world, const Edit& edit, Scratch& scratch);

/// A point in the edit where the ground is more than half a cell from the one that it was made on, if there is one.
std::optional<DVec3> where_ground_differs(const World& world, const LoggedEdit& entry, Scratch& scratch);

}  // namespace knoll
