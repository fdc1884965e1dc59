#pragma once

#include "bake/job/bake_context.hpp"

namespace knoll {

/// All the files that hold the ground's triangles. They must be written in order: the first builds the meshes that all
/// share, and the levels of detail then simplify them in place.
std::vector<OutputFile> mesh_files(const BakeContext& context);

struct SceneGraph;

/// A binary glTF of the scene that `make` returns. A scene without nodes is written only if `writes_if_empty`.
OutputFile glb_file(std::string name, std::function<Result<SceneGraph>()> make, bool writes_if_empty = true);

}  // namespace knoll
