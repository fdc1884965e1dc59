#pragma once

// Meshes that stand for the bulk of things, for physics and for printing.

#include "bake/job/baking.hpp"
#include "io/scene_graph.hpp"

namespace knoll {

/// The ground of a scene, bare, and a node for each object that has a model: a building's own triangles, or for
/// anything else an eight-sided prism round its foot, such as a tree's trunk.
SceneGraph collision_scene(const SceneGraph& ground, const Baking& baking);

/// Adds only the prisms, with a suffix on their names.
void add_prisms(SceneGraph& scene, const Baking& baking, std::string_view suffix);

/// Four walls and a floor that close the pieces of a flat, rectangular ground.
Mesh plinth_for(std::span<const Mesh* const> pieces);

}  // namespace knoll
