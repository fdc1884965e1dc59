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

/// Sets levels that lie a little under both banks and never rise, from at most `source` down to exactly `mouth`.
/// A river that leaves the map has no level to meet. One that leaves a lake starts at exactly its level.
void grade_course(Course& course, const Terrain& terrain, std::optional<double> source, std::optional<double> mouth);

}  // namespace knoll
