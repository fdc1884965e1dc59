#pragma once

#include "view/camera/shot.hpp"

namespace knoll {

/// The shots that a world with cells needs for itself: from an open cell with a deep view, and from as high as a
/// strategy game's camera over an endless map. Empty for other worlds and views.
std::optional<Shot> shot_of_cells(const World& world, View view, double aspect);

}  // namespace knoll
