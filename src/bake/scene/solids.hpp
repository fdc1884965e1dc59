#pragma once

// Simple solid meshes, for collision and for 3D printing.

#include "bake/job/bake_context.hpp"
#include "io/scene_graph.hpp"

namespace knoll {

/// The ground's triangles without materials, and a collider for each object that has a model. A building uses its own
/// triangles. Any other object gets an eight-sided prism around its base, such as a tree's trunk.
SceneGraph collision_scene(const SceneGraph& ground, const BakeContext& context);

/// Adds only the prisms, with a suffix on their names.
void add_prisms(SceneGraph& scene, const BakeContext& context, std::string_view suffix);

/// Four walls and a floor that close the pieces of a flat, rectangular ground.
Mesh plinth_for(std::span<const Mesh* const> pieces);

}  // namespace knoll
