#pragma once

#include "field/solid.hpp"
#include "voxel/voxels.hpp"
#include "world/settings/settings.hpp"

namespace knoll {

/// For a volume of any size: one that is not allowed is cut down, and `check_volume` reports it.
VoxelSpace voxel_space_of(const Settings& settings);

/// Reports the keys that a volume lacks or cannot have, or those of a volume in another kind of world.
void check_volume(const Settings& settings, Diagnostics& faults);

/// Moves each point onto the surface of a shape, by Newton's method. Returns how far from it each first seemed, and how
/// long its last move was.
std::vector<std::array<float, 2>> settle_onto(const Voxels& shape, std::span<DVec3> points, int rounds,
                                              Scratch& scratch);

/// A volume's natural shape, before towns and edits. Lengths are the recipe's metres.
struct Density {
  Density(const Settings& settings, FieldCompiler& fields);

  Field field;
  Field solids;  ///< What up and altitude refer to. It has no layers if one up holds everywhere.
  Voxels natural;
  std::vector<DVec3> surface_points;  ///< Points strewn over all of the surface.
  Range altitudes;                    ///< Of nearly all of those.

  [[nodiscard]] DVec3 up_at(const DVec3& point, Scratch& scratch) const;
};

}  // namespace knoll
