#pragma once

#include <span>

#include "scene/model.hpp"

namespace knoll {

/// The convex hull of at most `most` of the points, as closed triangles without normals. It is empty if the points lie
/// in one plane.
///
/// As in Quickhull, the point that lies furthest outside is always added next, so a hull that is cut short still has
/// the corners that matter most. Points that are less than `tolerance` outside, as a share of its length, are left out.
Mesh convex_hull(std::span<const Vec3> points, std::size_t most, double tolerance);

}  // namespace knoll
