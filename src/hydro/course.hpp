#pragma once

// From a chain of samples to the curve of a river.

#include <optional>

#include "hydro/terrain.hpp"
#include "scene/waters.hpp"

namespace knoll {

using Course = std::vector<RiverPoint>;

/// Rounds off the grid's corners and swings the course from side to side where the valley has room. Its ends stay
/// where they are, and so does any part near one of `pins`. The points come out about a cell apart.
Course shape_course(Course course, const Terrain& terrain, double meander, std::span<const DVec2> pins, Random seed);

/// Sets the water level at each point: a little under both banks, and never rising downstream. `source` is the level of
/// the lake that the river leaves, if any, and the river starts at that level. `mouth` is the level of the water that
/// it ends in, which it meets exactly; a river that leaves the map has none.
void grade_course(Course& course, const Terrain& terrain, std::optional<double> source, std::optional<double> mouth);

}  // namespace knoll
