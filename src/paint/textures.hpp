#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scene/material.hpp"

namespace knoll {

enum class BuiltInTexture : std::uint8_t { sand, rock, layered_rock, grass, dirt, snow, regolith, scree };

/// In the order of the enumerators.
std::vector<std::string> built_in_texture_names();

/// Generates a set that tiles without a join.
TextureSet make_texture(BuiltInTexture texture);

}  // namespace knoll
