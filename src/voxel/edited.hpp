#pragma once

// Voxels as edits have left them.

#include "voxel/voxels.hpp"

namespace knoll {

/// Whether an edit has touched any voxel in a box, or near it.
bool is_edited(const Bricks& bricks, const VoxelBox& box);

/// Overwrites the unedited densities of a grid with those of the bricks. Returns each voxel's coat (the material that
/// an edit gave it), or an empty buffer if none of those bricks has coats.
Buffer<std::uint8_t> overlay(const Bricks& bricks, const VoxelGrid& grid, std::span<float> densities, Scratch& scratch);

/// A working copy of a box of voxels, with edits applied, that can be changed and stored back as bricks.
struct Slab {
  Slab(const Voxels& voxels, const Bricks& bricks, const VoxelBox& box, Scratch& scratch);

  VoxelGrid grid;
  Buffer<> density;
  Buffer<std::uint8_t> coats;

  /// Writes the voxels of `changed`, which lies within the slab, into `bricks`. Changed bricks are copied first.
  void store(const Voxels& voxels, const VoxelBox& changed, Bricks& bricks, Scratch& scratch) const;
};

}  // namespace knoll
