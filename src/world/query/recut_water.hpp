#pragma once

#include <cstdint>
#include <span>

#include "world/world.hpp"

namespace knoll {

/// The rivers and lakes of a piece, for a ground that cuts the same samples into other triangles. Their rims then stay
/// under its banks. The piece must have its own water already, relative to `origin`. The result has a vertex for every
/// sample, and uses only some of them.
Mesh recut_water(const World& world, const GroundPiece& piece, const DVec3& origin,
                 std::span<const std::uint32_t> triangles);

}  // namespace knoll
