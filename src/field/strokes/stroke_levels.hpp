#pragma once

// The surfaces that ramps and smoothing strokes pull the ground toward. Points are in the axes of a StrokePath.

#include <functional>

#include "field/strokes/stroke_path.hpp"

namespace knoll {

/// Gives the level at each of some points within a stroke's radius. No point's level depends on the other points.
using StrokeLevels = std::function<std::vector<float>(std::span<const DVec3> points)>;

/// The length of a path, in its radii.
double radii_along(const StrokePath& path);

/// An even grade along the path, which is level from side to side.
StrokeLevels ramp_levels(StrokePath path, float start, float end);

/// The ground, blurred over about two fifths of the path's radius. It is sampled once, here, into a lattice around the
/// path, so the result costs the same whatever the ground cost. The work grows with `radii_along`.
StrokeLevels smoothed_levels(const StrokePath& path, const Space& space, const StrokeLevels& ground);

}  // namespace knoll
