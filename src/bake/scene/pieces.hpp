#pragma once

// The pieces that baked ground is cut into, and how they get fewer triangles.

#include <span>
#include <vector>

#include "io/meshes/scene_graph.hpp"
#include "world/world.hpp"

namespace knoll {

/// How many samples an atlas's meshes have.
double mesh_samples(const Atlas& atlas);

/// The objects just outside an atlas. Simplification keeps the ground under them in place too, so that the bakes of
/// neighbouring areas agree along their shared edge.
Result<std::vector<Object>> objects_around(const World& world, const Atlas& atlas, const Jobs& jobs);

/// About what share of an atlas's samples stay as vertices, from a trial on some of its pieces.
Result<double> estimate_kept_share(const World& world, const Atlas& atlas, double max_error, double objects,
                                   const Jobs& jobs);

/// Drops the vertices that no triangle uses, and puts the others in the order of their use.
void drop_unused(SceneGraph::Geometry& geometry);

/// Replaces the mesh by two triangles if it is one level, fully covered rectangle.
void simplify_water(Mesh& water, double max_error);

}  // namespace knoll
