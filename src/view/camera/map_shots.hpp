#pragma once

#include "view/camera/shot.hpp"

namespace knoll {

/// All of a bounded map from straight above, with north up.
Camera map_from_above(const World& world, double aspect);

/// All of a bounded map's land from the air, lit from the side, and from where most of its water and coast shows.
Camera map_from_the_air(const World& world, double aspect);

}  // namespace knoll
