#pragma once

#include "view/camera/shot.hpp"

namespace knoll {

/// Tries viewpoints around the world's home, in the air or on foot, and keeps the one that shows the most high
/// ground at a middle distance. The sun is left for the caller to place.
Shot find_view(const World& world, bool is_on_foot, double aspect);

}  // namespace knoll
