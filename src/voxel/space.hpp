#pragma once

// Voxels are named by whole numbers, from (0, 0, 0) at the low corner of a volume's box.

#include <algorithm>
#include <array>
#include <cstddef>

#include "base/vector.hpp"

namespace knoll {

using Voxel = std::array<int, 3>;

/// A box of voxels that includes both `low` and `high`.
struct VoxelBox {
  Voxel low;
  Voxel high;

  [[nodiscard]] bool is_empty() const { return low[0] > high[0] || low[1] > high[1] || low[2] > high[2]; }
  [[nodiscard]] bool contains(const Voxel& voxel) const { return !within({voxel, voxel}).is_empty(); }
  [[nodiscard]] VoxelBox grown(int by) const {
    return {{low[0] - by, low[1] - by, low[2] - by}, {high[0] + by, high[1] + by, high[2] + by}};
  }
  [[nodiscard]] VoxelBox within(const VoxelBox& other) const;
  [[nodiscard]] VoxelBox joined(const VoxelBox& other) const;
  /// The cubes of 2^`shift` voxels a side that the box overlaps, in cube coordinates.
  [[nodiscard]] VoxelBox cubes(int shift) const {
    return {{low[0] >> shift, low[1] >> shift, low[2] >> shift},
            {high[0] >> shift, high[1] >> shift, high[2] >> shift}};
  }

  /// X varies fastest.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int z = low[2]; z <= high[2]; ++z) {
      for (int y = low[1]; y <= high[1]; ++y) {
        for (int x = low[0]; x <= high[0]; ++x) visit(Voxel{x, y, z});
      }
    }
  }
};

/// The voxels of one of the cubes that `VoxelBox::cubes` counts.
VoxelBox voxels_of(const Voxel& cube, int shift);

/// Every 2^`level`th voxel of a box, in the order of `VoxelBox::for_each`.
struct VoxelGrid {
  VoxelBox box;  ///< In steps of the grid.
  int level = 0;

  [[nodiscard]] std::size_t along(std::size_t axis) const {
    return static_cast<std::size_t>(box.high[axis] - box.low[axis]) + 1;
  }
  [[nodiscard]] std::size_t size() const { return along(0) * along(1) * along(2); }
  [[nodiscard]] std::array<std::ptrdiff_t, 3> strides() const {
    return {1, static_cast<std::ptrdiff_t>(along(0)), static_cast<std::ptrdiff_t>(along(0) * along(1))};
  }
  [[nodiscard]] std::size_t index_of(const Voxel& at) const {
    const auto from = [&](std::size_t axis) { return static_cast<std::size_t>(at[axis] - box.low[axis]); };
    return (from(2) * along(1) + from(1)) * along(0) + from(0);
  }
  [[nodiscard]] VoxelBox voxels() const;
  /// The samples of this grid that lie in a box of voxels, in steps of the grid.
  [[nodiscard]] VoxelBox steps_in(const VoxelBox& voxels) const;
};

/// Where the voxels are, in the recipe's metres. The box is centred on the origin.
struct VoxelSpace {
  Voxel cells;  ///< Cells along each axis. Voxels sit at their corners, so each axis has one voxel more.
  double spacing = 1;

  [[nodiscard]] VoxelBox whole() const { return {{0, 0, 0}, cells}; }
  /// The voxels that can be solid: all but those in the walls.
  [[nodiscard]] VoxelBox inner() const { return whole().grown(-1); }
  [[nodiscard]] double along(std::size_t axis, double voxel) const { return (voxel - 0.5 * cells[axis]) * spacing; }
  [[nodiscard]] DVec3 point_at(const DVec3& voxel) const {
    return {along(0, voxel.x), along(1, voxel.y), along(2, voxel.z)};
  }
  [[nodiscard]] DVec3 point_at(const Voxel& voxel) const { return point_at(DVec3(voxel[0], voxel[1], voxel[2])); }
  [[nodiscard]] DVec3 voxel_at(const DVec3& point) const {
    return point / spacing + DVec3(cells[0], cells[1], cells[2]) * 0.5;
  }
  /// The low corner of the cell that holds a point. Coordinates are clamped to a million cells, so that they fit.
  [[nodiscard]] Voxel cell_at(const DVec3& point) const;
};

}  // namespace knoll
