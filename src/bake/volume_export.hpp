#pragma once

// What a bake makes of voxels. The atlas's spacing says at which level.

#include <string>

#include "bake/baking.hpp"
#include "io/scene_graph.hpp"

namespace knoll {

struct VolumeSize {
  double glb_bytes = 0;
  double vox_bytes = 0;
  double objects = 0;
};

/// From a coarse look. Fails if `with_vox` and the volume is too large for that format.
Result<VolumeSize> estimate_volume(const World& world, const Atlas& atlas, bool with_vox);

Result<std::vector<Object>> gather_volume_objects(const World& world, const Jobs& jobs);

/// The ground with its colour at each vertex, and the roads.
Result<SceneGraph> volume_scene(const Baking& baking);

/// Every solid voxel. Colour 1 + 15 m + s is shade s of material m.
Result<std::string> make_vox(const World& world, const Atlas& atlas, const Jobs& jobs);

}  // namespace knoll
