#include "voxel/space.hpp"

namespace knoll {

VoxelBox VoxelBox::within(const VoxelBox& other) const {
  VoxelBox box{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.low[axis] = std::max(low[axis], other.low[axis]);
    box.high[axis] = std::min(high[axis], other.high[axis]);
  }
  return box;
}

VoxelBox VoxelBox::joined(const VoxelBox& other) const {
  VoxelBox box{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.low[axis] = std::min(low[axis], other.low[axis]);
    box.high[axis] = std::max(high[axis], other.high[axis]);
  }
  return box;
}

VoxelBox voxels_of(const Voxel& cube, int shift) {
  const int side = 1 << shift;
  const Voxel low{cube[0] * side, cube[1] * side, cube[2] * side};
  return {low, {low[0] + side - 1, low[1] + side - 1, low[2] + side - 1}};
}

VoxelBox VoxelGrid::voxels() const { return {voxels_of(box.low, level).low, voxels_of(box.high, level).low}; }

VoxelBox VoxelGrid::steps_in(const VoxelBox& voxels) const {
  const int slack = (1 << level) - 1;
  return VoxelBox{voxels.grown(-slack).low, voxels.high}.cubes(level).within(box);
}

Voxel VoxelSpace::cell_at(const DVec3& point) const {
  const DVec3 voxel = voxel_at(point);
  const auto whole = [](double value) { return static_cast<int>(std::floor(std::clamp(value, -1e6, 1e6))); };
  return {whole(voxel.x), whole(voxel.y), whole(voxel.z)};
}

}  // namespace knoll
