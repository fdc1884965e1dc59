#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "io/gltf/container.hpp"

namespace knoll::gltf {

/// Decodes what meshopt and Draco have compressed into new buffers, and makes the file refer to those.
void decompress(nlohmann::json& file, std::vector<Bytes>& buffers);

}  // namespace knoll::gltf
