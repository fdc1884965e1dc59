#pragma once

#include <memory>

#include "voxel/space.hpp"
#include "world/domain/domain.hpp"

namespace knoll {

/// The domain of a volume: an octree of cubic chunks, counted from the low corner of its box. `up` is the direction
/// that its fields treat as up.
std::unique_ptr<Domain> make_octree(const VoxelSpace& voxels, Scale scale, const DVec3& up);

/// The chunks of one level that can hold any rock.
std::vector<ChunkKey> cubes_at(const VoxelSpace& voxels, int level);
/// The finest cells that a chunk covers.
VoxelBox voxel_cells_of(const ChunkKey& key);
/// The finest cells whose low corners are in a box, and the reverse.
VoxelBox voxel_cells_in(const CellBox& box);
CellBox cell_box_of(const VoxelBox& cells);

}  // namespace knoll
