#pragma once

#include "base/hash.hpp"
#include "place/town/network.hpp"

namespace knoll::town {

/// `turn` is the heading of the first street from the heart, in degrees.
Network lay_grid(const Gauge& gauge, const Survey& survey, const DVec2& heart, double turn, Random seed);
Network lay_organic(const Gauge& gauge, const Survey& survey, const DVec2& heart, double turn, Random seed);

/// Gives each link to a district, by their shares: the first round the heart, and the others in sectors round that.
/// Then makes main roads of the best ways from the heart to the middle of each.
void divide(Network& network, std::span<const double> shares, const Gauge& gauge, Random seed);

}  // namespace knoll::town
