#pragma once

#include "view/camera/shot.hpp"

namespace knoll {

/// Chooses a shot of a voxel volume: the whole volume from the side or from above, or a view from its ground, which is
/// in a town if there is one.
Shot volume_shot(const World& world, View view, double aspect);

}  // namespace knoll
