#pragma once

#include "base/hash.hpp"
#include "place/town/network.hpp"

namespace knoll::town {

/// These two lay out a town's streets. `turn` is the heading of the first street from the hub, in degrees.
Network lay_grid(const TownMetrics& metrics, const Survey& survey, const DVec2& hub, double turn, Random seed);
Network lay_organic(const TownMetrics& metrics, const Survey& survey, const DVec2& hub, double turn, Random seed);

/// Assigns the links to districts in proportion to `shares`. The first district surrounds the hub, and the others are
/// sectors around it. Then the best route from the hub to the middle of each sector becomes a main road.
void assign_districts(Network& network, std::span<const double> shares, const TownMetrics& metrics, Random seed);

}  // namespace knoll::town
