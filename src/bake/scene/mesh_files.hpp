#pragma once

#include "bake/job/baking.hpp"

namespace knoll {

/// All the files that hold the ground's triangles, to be written in order. The first makes them for all.
std::vector<OutputFile> mesh_files(const Baking& baking);

struct SceneGraph;

/// Writes nothing for a scene without nodes, unless it `is_promised`.
OutputFile glb_file(std::string name, std::function<Result<SceneGraph>()> make, bool is_promised = true);

}  // namespace knoll
