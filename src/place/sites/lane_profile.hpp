#pragma once

// Gives a lane's way its altitudes, and checks that it can be built.

#include "place/sites/lane_route.hpp"

namespace knoll {

/// A value at each node of a stretch.
using StretchLine = std::array<double, Stretch::steps + 1>;

/// Averages each value with its neighbours, except for `fixed` values at each end. This never increases the steepest
/// step.
void smooth(StretchLine& line, int passes, std::size_t fixed);

/// Probes places that are `gap` finest cells apart. A place counts as dry only if a lane has room there and half way to
/// the next. A `gap` of 0 is for a gate, which keeps clear of highways too.
std::vector<Probe> probe_for_lane(std::span<const DVec3> feet, double gap, const LaneShape& shape,
                                  const NaturalGround& ground, Scratch& scratch);

/// Builds a stretch along a given route, and sets `why_missing` if the route is unusable.
Stretch stretch_along(const StretchLine& across, const Corridor& corridor, const std::array<Gate, 2>& gates,
                      const LaneShape& shape, const NaturalGround& ground, Scratch& scratch);

}  // namespace knoll
