#pragma once

#include "world/volume/voxel_ground.hpp"

namespace knoll {

/// The collision mesh of a finest chunk of voxels, relative to its low corner and without normals.
///
/// Marching cubes makes slivers wherever the surface passes close to a voxel. So all the vertices that are nearest to
/// one voxel are merged at their mean, as in Moore and Warren's mesh displacement. That keeps flat ground flat and
/// about halves the triangles. The mean depends only on the voxel and its six neighbours, so chunks agree on their
/// borders.
Mesh voxel_collision_mesh(const VoxelGround& ground, const ChunkKey& key, Scratch& scratch);

}  // namespace knoll
