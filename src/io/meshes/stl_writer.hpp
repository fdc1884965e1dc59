#pragma once

#include <iosfwd>
#include <span>

#include "scene/model.hpp"

namespace knoll {

/// Binary STL with Z up, as slicers have it: X is east and Y north.
void write_stl(std::span<const Mesh* const> meshes, std::ostream& stream);

}  // namespace knoll
