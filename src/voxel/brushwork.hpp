#pragma once

#include "base/diagnostic.hpp"
#include "field/solid.hpp"
#include "voxel/brush.hpp"
#include "voxel/edited.hpp"

namespace knoll {

/// A brush in a volume's own metres.
struct Mark {
  Brush::Action action;
  std::uint8_t material;
  Solid solid;
  VoxelBox box;  ///< The voxels that it may change. Empty if it misses the volume.
};

/// `scale` is the brush's metres for one of the volume's. Fails for a brush that makes no sense, or is too large.
Result<Mark> mark_of(const Brush& brush, const VoxelSpace& space, double scale, std::size_t materials);

/// The slab holds the mark's box. Returns the voxels that changed, or nothing if none did.
std::optional<VoxelBox> apply(const Mark& mark, const VoxelSpace& space, Slab& slab, Scratch& scratch);

/// How much of the space around a voxel is solid.
inline float fullness(float density, double spacing) {
  return std::clamp(0.5F + density / static_cast<float>(spacing), 0.0F, 1.0F);
}

}  // namespace knoll
