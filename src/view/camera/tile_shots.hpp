#pragma once

#include "view/camera/shot.hpp"

namespace knoll {

/// Chooses the shots that are special to a tile map: a ground view from an open cell that sees far, and, for an endless
/// map, a view from the height of a strategy game's camera. Returns nothing for other worlds and views.
std::optional<Shot> tile_map_shot(const World& world, View view, double aspect);

}  // namespace knoll
