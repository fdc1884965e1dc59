#pragma once

#include "world/ground/ground.hpp"

namespace knoll {

/// Takes out the triangles of a road that a brush has undermined or buried, and leaves its vertices. The road is in
/// game metres from `origin`. Drawn roads, collision meshes and colour maps all use this, so they have the same holes.
void drop_broken_triangles(const Ground& ground, const DVec3& origin, Mesh& road, Scratch& scratch);

}  // namespace knoll
