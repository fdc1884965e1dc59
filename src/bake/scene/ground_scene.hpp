#pragma once

// The meshes of the ground, its water and its roads, relative to the origin of the atlas.

#include "bake/job/bake_context.hpp"
#include "io/scene_graph.hpp"

namespace knoll {

/// About how large the glTF of an atlas is, without objects.
double estimate_glb_bytes(const Atlas& atlas, double kept_share);

/// The ground with its baked colour, the water and the roads.
Result<SceneGraph> ground_scene(const BakeContext& context);

/// The water alone, of a flat world.
Result<SceneGraph> water_scene(const BakeContext& context);

/// Adds a node for each rectangle of the atlas's cover that contains roads.
void add_roads(SceneGraph& scene, const World& world, const Atlas& atlas);

inline bool is_ground(const SceneGraph::Node& node) { return node.name.starts_with("ground_"); }

}  // namespace knoll
