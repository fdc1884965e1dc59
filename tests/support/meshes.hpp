#pragma once

#include <vector>

#include "base/vector.hpp"

namespace knoll::test {

/// Takes triangles as three corners each, and welds corners that are nearer than `tolerance`. Returns how many edges
/// are not then run along exactly once in each direction: 0 for a closed surface that is wound one way.
std::size_t unmatched_edges(const std::vector<DVec3>& corners, double tolerance);

}  // namespace knoll::test
