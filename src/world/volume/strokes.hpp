#pragma once

#include "base/jobs.hpp"
#include "voxel/voxels.hpp"
#include "world/settings/volume_settings.hpp"

namespace knoll {

/// What a recipe's strokes do to some voxels, after which its crumbs are dropped. A game's digs start from the result.
/// If there are errors already, it only looks for more.
Bricks apply_strokes(const Voxels& voxels, const VolumeSettings& settings, const Names& materials, const Jobs& jobs,
                     Diagnostics& faults);

}  // namespace knoll
