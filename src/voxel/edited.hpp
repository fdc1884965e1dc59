#pragma once

// Voxels as edits have left them.

#include "voxel/voxels.hpp"

namespace knoll {

/// Whether an edit has touched any voxel in a box, or near it.
bool is_edited(const Bricks& bricks, const VoxelBox& box);

/// Writes the edits over the natural densities of a grid. Returns its coats, or nothing if all of them are bare.
Buffer<std::uint8_t> overlay(const Bricks& bricks, const VoxelGrid& grid, std::span<float> densities, Scratch& scratch);

/// A box of voxels to read, change and put back.
struct Slab {
  Slab(const Voxels& voxels, const Bricks& bricks, const VoxelBox& box, Scratch& scratch);

  VoxelGrid grid;
  Buffer<> density;
  Buffer<std::uint8_t> coats;

  /// Keeps the bricks that reach into `changed`.
  void store(const Voxels& voxels, const VoxelBox& changed, Bricks& bricks, Scratch& scratch) const;
};

}  // namespace knoll
