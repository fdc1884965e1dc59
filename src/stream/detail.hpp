#pragma once

#include <functional>
#include <vector>

#include "stream/quadtree.hpp"
#include "world/world.hpp"

namespace knoll {

struct DetailRequest {
  DVec3 eye{0};
  double distance = 1000;  ///< Ground further off is left out.
  /// The widest that a cell may be, over its distance from the eye.
  double cell_angle = 0.01;
  /// Tells what is in view. The rest only casts shadows, and gets cells four times as wide. Empty for all.
  std::function<bool(const Ball&)> is_in_view = {};
};

/// The leaves of a quadtree that cover the ground around the eye once, neighbours being at most one level apart.
std::vector<ChosenChunk> choose_chunks(const World& world, const DetailRequest& request);

}  // namespace knoll
