#pragma once

#include "base/diagnostic.hpp"
#include "field/solid.hpp"
#include "voxel/brush.hpp"
#include "voxel/edited.hpp"

namespace knoll {

/// A brush in a volume's own metres.
struct VoxelBrush {
  Brush::Action action;
  std::uint8_t material;
  Solid solid;
  VoxelBox box;  ///< The voxels that it may change. Empty if it misses the volume.
  DVec3 normal;  ///< Of the plane through the solid's centre that it flattens to.
};

Solid solid_of(const Brush& brush);

/// The index of the solid's axis that is nearest to `up`, or to its opposite.
std::size_t upright_axis(const Solid& solid, const DVec3& up);

/// Fails for a brush with an unknown material, a size that is not positive, or a position or rotation that is invalid.
Status check_brush(const Brush& brush, std::size_t materials);

/// Takes a brush that passes `check_brush`, in the volume's own metres. Fails if it is too large. Only
/// flattening needs to know which way is `up`.
Result<VoxelBrush> voxel_brush(const Brush& brush, const VoxelSpace& space, const DVec3& up = {0, 1, 0});

/// Applies a brush to a slab, which must contain the brush's box. Returns the bounds of the voxels that changed, or
/// nothing if none did.
std::optional<VoxelBox> apply(const VoxelBrush& brush, const VoxelSpace& space, Slab& slab, Scratch& scratch);

/// The share, from 0 to 1, of the space around a voxel that is solid.
inline float fullness(float density, double spacing) {
  return std::clamp(0.5F + density / static_cast<float>(spacing), 0.0F, 1.0F);
}

}  // namespace knoll
