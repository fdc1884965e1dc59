#pragma once

#include "field/strokes/stroke.hpp"

namespace knoll {

/// Where a stroke runs, in the axes of its space's Positions. An axis that the space lacks is 0.
struct StrokePath {
  std::vector<DVec3> points;  ///< At least two; joined by straight lines.
  double radius = 0;
};

/// Faults go to `faults`, under `path`.
StrokePath path_of(const StrokeSettings& settings, const Space& space, const Path& path, Diagnostics& faults);

}  // namespace knoll
