#pragma once

#include "world/world.hpp"

namespace knoll {

/// The collision mesh of the roads and bridges that `World::roads` gives for a box, relative to `origin` and without
/// normals. It has no markings and no slivers, and kerbs are short ramps.
///
/// A town's roads are cleaned as one mesh, the first time that any of them is needed, so boxes meet without cracks.
Mesh road_collision_mesh(const World& world, const CellBox& box, const DVec3& origin, Scratch& scratch);

}  // namespace knoll
