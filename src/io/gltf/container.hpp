#pragma once

// The outside of a glTF file: its JSON, and the bytes that it holds or refers to.

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace knoll::gltf {

using Bytes = std::vector<unsigned char>;

struct Container {
  nlohmann::json json;
  std::string_view binary;  ///< The binary chunk of a .glb file, within the bytes that it was opened from.
};

/// Whether the bytes begin as a .glb or .gltf file does.
bool looks_like_gltf(std::string_view bytes);
Container open_container(std::string_view bytes);

/// Where a URI that is no data URI points.
std::filesystem::path path_in_uri(const std::string& uri, const std::filesystem::path& folder);
/// The contents of a data URI, or of a file beside the model.
Bytes bytes_at(const std::string& uri, const std::filesystem::path& folder);
/// Those of each of the file's buffers. One that only stands in for compressed data is empty.
std::vector<Bytes> load_buffers(const Container& container, const std::filesystem::path& folder);

}  // namespace knoll::gltf
