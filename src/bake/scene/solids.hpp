#pragma once

// Simple solid meshes, for collision and for 3D printing.

#include "bake/job/bake_context.hpp"
#include "io/meshes/scene_graph.hpp"

namespace knoll {

/// The ground's triangles without materials, and those of the collision shapes of each solid object.
SceneGraph collision_scene(const SceneGraph& ground, const BakeContext& context);

/// The collider of a rule that has a model, as `collision_scene` describes it.
SceneGraph::Shape collider_for(const ObjectRule& rule);

/// Adds the colliders that Godot cannot make from what is drawn, named as its importer asks: the buildings' own, and
/// with `--collision` those of all other solid objects.
void add_godot_colliders(SceneGraph& scene, const BakeContext& context);

/// Four walls and a floor that close the pieces of a flat, rectangular ground.
Mesh plinth_for(std::span<const Mesh* const> pieces);

}  // namespace knoll
