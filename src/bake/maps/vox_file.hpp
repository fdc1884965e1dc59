#pragma once

// The .vox file of a world that has voxels, and the size of its bake. The atlas's spacing gives the level of detail.

#include <string>

#include "world/world.hpp"

namespace knoll {

struct VolumeSize {
  double glb_bytes = 0;
  double vox_bytes = 0;
  double objects = 0;
};

/// Estimates the sizes from a coarse level of detail. Fails if `with_vox` and the volume is too large for a .vox file.
Result<VolumeSize> estimate_volume(const World& world, const Atlas& atlas, bool with_vox);

/// Encodes every solid voxel. Palette index 1 + 15 * m + s is shade s of material m.
Result<std::string> make_vox(const World& world, const Atlas& atlas, const Jobs& jobs);

}  // namespace knoll
