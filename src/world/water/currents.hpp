#pragma once

#include <span>
#include <vector>

#include "scene/model.hpp"
#include "scene/waters.hpp"
#include "world/domain/scale.hpp"

namespace knoll {

/// The current at each vertex of a chunk's rivers and lakes, in game metres a second. It follows the rivers' lines, is
/// quicker where they fall and slower by their banks, and dies away in lakes. It depends on a vertex's place alone, so
/// chunks agree where they meet.
///
/// `rivers` are in the recipe's metres. The vertices are relative to `origin`, and sorted by Z.
std::vector<Vec3> currents(std::span<const River> rivers, const Scale& scale, std::span<const Vec3> vertices,
                           const DVec3& origin);

}  // namespace knoll
