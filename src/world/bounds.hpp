#pragma once

// The far edges of a bounded plane need not fall between chunks. A chunk that lies across one has all its vertices,
// but those beyond the edge are moved onto it, and no triangle is left that has no area.

#include "world/domain.hpp"

namespace knoll {

/// The X and Z of a bounded plane's far corner, in finished metres.
std::optional<DVec2> far_corner(const Domain& domain);

/// The part of a rectangle that is on the map, if any.
std::optional<ChartRect> on_map(const Domain& domain, ChartRect rect);

/// Drops the triangles that a bounded plane's edge has flattened.
void trim_at_edges(const Domain& domain, Chunk& chunk);

}  // namespace knoll
