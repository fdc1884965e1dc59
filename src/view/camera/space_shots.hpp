#pragma once

#include "view/camera/shot.hpp"

namespace knoll {

/// The shots of a volume: all of it from the side or from above, or from its ground, by a town if it has one.
Shot shot_in_space(const World& world, View view, double aspect);

}  // namespace knoll
