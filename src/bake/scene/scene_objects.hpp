#pragma once

#include "bake/job/baking.hpp"
#include "io/scene_graph.hpp"

namespace knoll {

/// With its finishes. `parts` are the model's own, or its distant ones.
Result<int> add_model(SceneGraph& scene, const std::string& name, const std::vector<ModelPart>& parts);

struct ObjectStyle {
  bool is_instanced = false;  ///< Else each is a plain node, which every importer understands.
  bool is_distant = false;
  std::string_view building_suffix = {};  ///< For the names of those with a footprint.
};

/// The objects of one rule share a shape.
Status add_objects(SceneGraph& scene, const Baking& baking, const ObjectStyle& style);

/// Relative to the origin of the atlas.
inline SceneGraph::Pose pose_of(const Object& object, const Atlas& atlas) {
  return {object.position - atlas.origin, object.rotation, object.scale};
}

}  // namespace knoll
