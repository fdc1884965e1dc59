#pragma once

// The usual names of the files in a downloaded texture set, such as Rock053_1K-JPG_Color.jpg or rock_nor_gl_1k.exr.

#include <cstdint>
#include <map>
#include <span>
#include <string>

namespace knoll {

/// `packed` has occlusion in red, roughness in green and metalness in blue.
enum class MapRole : std::uint8_t { unknown, color, normal, normal_directx, occlusion, roughness, packed };

MapRole role_by_name(const std::string& path);

/// Those of `paths` whose names differ from `path` only in their role and extension: one for each role.
std::map<MapRole, std::string> texture_set_of(const std::string& path, std::span<const std::string> paths);

}  // namespace knoll
