#pragma once

// The folder that a bake adds for an engine. For `gltf` there is none.

#include "bake/job/baking.hpp"
#include "io/json.hpp"

namespace knoll {

/// Those of one area. Unless it is a tile, they include the shared ones.
void list_engine_files(const Baking& baking, FileList& list);

/// Textures and models, which the tiles of a bake share, and the guide to them all.
std::vector<OutputFile> shared_engine_files(const Baking& whole);

/// The numbers of the engine's terrain, as JSON: null if it has none.
Json terrain_json(const Baking& baking);

/// A warning if even the engine's largest terrain is coarser than the bake.
Diagnostics engine_warnings(const Baking& baking);

/// Fails if the engine cannot take tiles of that size.
Status check_engine_tiles(const World& world, const BakeOptions& options);

}  // namespace knoll
