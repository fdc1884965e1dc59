#pragma once

#include <tiny_gltf.h>

#include <filesystem>

#include "io/gltf/container.hpp"

namespace knoll::gltf {

/// Parses a file, with its buffers loaded and decompressed. An image has only its `uri` or its `bufferView`, since most
/// are never used.
tinygltf::Model load_document(Container container, const std::filesystem::path& folder);

}  // namespace knoll::gltf
