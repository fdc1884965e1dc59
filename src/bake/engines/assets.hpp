#pragma once

// The textures and models for an engine's terrain and objects. File names are relative to the engine's folder.

#include "bake/engines/importer.hpp"

namespace knoll {

/// A colour map and a normal map for each material, and its roughness if it has any, in `layers/`.
std::vector<OutputFile> layer_files(const Importer& importer, const BakeContext& context);

/// A glTF for each rule that has a model, in `models/`.
std::vector<OutputFile> model_files(const Importer& importer, const World& world);
std::string model_file_name(const World& world, std::size_t rule);

}  // namespace knoll
