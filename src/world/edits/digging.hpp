#pragma once

#include <vector>

#include "voxel/brush.hpp"
#include "world/world.hpp"

namespace knoll {

/// Rock that a dig has cut off from the rest.
struct LoosePiece {
  double volume = 0;
  DVec3 centre{0};  ///< The centre of mass.
  DVec3 low{0};     ///< The corners of a box around it.
  DVec3 high{0};
};

/// What a brush did. Lengths are game metres.
struct BrushResult {
  World world;
  std::vector<double> removed = {};  ///< The volume of each material that the brush itself took.
  double added = 0;
  /// Objects that lost their footing or were buried. They are removed from `world`.
  std::vector<Object> undermined = {};
  std::vector<LoosePiece> loose = {};  ///< When a body breaks apart, its largest piece does not count as loose.
};

/// A brush's size as a share of the largest that is allowed. It fails for one that makes no sense or is too large.
Result<double> brush_share(const World& world, const Brush& brush);

/// Digs, fills, paints or flattens any ground. It fails as `brush_share` does.
Result<BrushResult> with_brush(const World& world, const Brush& brush, Scratch& scratch);

}  // namespace knoll
