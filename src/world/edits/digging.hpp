#pragma once

#include <vector>

#include "voxel/brush.hpp"
#include "world/world.hpp"

namespace knoll {

/// Rock that a dig has cut off from the rest.
struct LoosePiece {
  double volume = 0;
  DVec3 centre{0};  ///< Of its mass.
  DVec3 low{0};     ///< The corners of a box around it.
  DVec3 high{0};
};

/// What a brush did. Lengths are game metres.
struct BrushResult {
  World world;
  std::vector<double> removed = {};  ///< The volume of each material that the brush itself took.
  double added = 0;
  std::vector<Object> undermined = {};  ///< Those that lost their footing, or were buried. They are gone.
  std::vector<LoosePiece> loose = {};   ///< The largest of the pieces that a body falls into is not among them.
};

/// Digs, fills or paints. It fails for a world without voxels, and for a brush that makes no sense or is too large.
Result<BrushResult> with_brush(const World& world, const Brush& brush, Scratch& scratch);

}  // namespace knoll
