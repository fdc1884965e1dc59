#pragma once

#include <array>
#include <span>
#include <vector>

#include "scene/model.hpp"

namespace knoll {

/// For each vertex, glTF's tangent for a normal map with these coordinates: the unit vector along which u grows, and
/// the sign that makes its cross product with the normal point up in the image.
std::vector<std::array<float, 4>> tangents_of(const Mesh& mesh, std::span<const Vec2> uvs);

}  // namespace knoll
