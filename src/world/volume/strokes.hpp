#pragma once

#include "base/jobs.hpp"
#include "voxel/voxels.hpp"
#include "world/settings/volume_settings.hpp"

namespace knoll {

/// Applies a recipe's strokes to the voxels, and then removes the loose pieces that are smaller than `crumbs`. A game's
/// edits start from the result. If `faults` already has errors, the strokes are only checked.
Bricks apply_strokes(const Voxels& voxels, const VolumeSettings& settings, const Names& materials, const Jobs& jobs,
                     Diagnostics& faults);

}  // namespace knoll
