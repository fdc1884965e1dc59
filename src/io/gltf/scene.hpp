#pragma once

#include <tiny_gltf.h>

#include <filesystem>

#include "scene/model.hpp"

namespace knoll::gltf {

/// The triangles of the file's scene in their rest pose. Images are looked for in `folder`.
Model read_scene(const tinygltf::Model& file, const std::filesystem::path& folder);

}  // namespace knoll::gltf
