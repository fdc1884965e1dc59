#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "scene/model.hpp"

namespace knoll {

/// The triangles of a .glb or .gltf file's scene in their rest pose, with their materials, sorted by the names of its
/// nodes into levels of detail and colliders. Files that it refers to are looked for in `folder`.
Result<Model> decode_gltf(std::string_view bytes, const std::filesystem::path& folder);

/// The buffers and images that a .glb or .gltf file keeps in other files, where `decode_gltf` would find them.
std::vector<std::filesystem::path> gltf_side_files(std::string_view bytes, const std::filesystem::path& folder);

}  // namespace knoll
