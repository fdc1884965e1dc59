#pragma once

#include "view/camera/shot.hpp"

namespace knoll {

/// Frames a whole bounded map from straight above, with north up.
Camera map_from_above(const World& world, double aspect);

/// Frames all land of a bounded map from the air, lit from the side. With a sea, it picks the heading that shows the
/// most water and coast.
Camera map_from_the_air(const World& world, double aspect);

}  // namespace knoll
