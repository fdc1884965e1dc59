#pragma once

#include "base/jobs.hpp"
#include "field/solid.hpp"
#include "voxel/voxels.hpp"
#include "world/settings/settings.hpp"

namespace knoll {

/// The voxel grid of a volume. A size outside the limits is clamped here, and reported by `check_volume`.
VoxelSpace voxel_space_of(const Settings& settings);

/// Reports the keys that a volume lacks or cannot have, or those of a volume in another kind of world.
void check_volume(const Settings& settings, Diagnostics& faults);

/// Moves each point onto the surface of a shape by `rounds` steps of Newton's method. Returns the lengths of each
/// point's first step, which estimates its distance from the surface, and of its last, which shows if it converged.
std::vector<std::array<float, 2>> project_onto_surface(const Voxels& shape, std::span<DVec3> points, int rounds,
                                                       Scratch& scratch);

/// A volume's natural shape, before towns and edits. Lengths are the recipe's metres.
struct Density {
  Density(const Settings& settings, FieldCompiler& fields, const Jobs& jobs);

  Field field;
  /// The field from which up and altitude are derived. It has no layers if the recipe sets `volume.up`.
  Field solids;
  Voxels natural;
  std::vector<DVec3> surface_points;  ///< Points strewn over all of the surface.
  Range altitudes;                    ///< The altitudes of `surface_points`, without the highest and lowest 1%.

  [[nodiscard]] DVec3 up_at(const DVec3& point, Scratch& scratch) const;
};

}  // namespace knoll
