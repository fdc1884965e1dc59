#pragma once

#include "bake/job/bake_context.hpp"
#include "io/meshes/scene_graph.hpp"

namespace knoll {

/// Simplifies a piece of ground to about a quarter of its triangles, but stops before the surface moves by about
/// `error` metres. The border is locked, so that neighbouring pieces still meet, and a height field is never folded.
SceneGraph::Geometry coarser(SceneGraph::Geometry piece, double error, const BakeContext& context);

}  // namespace knoll
