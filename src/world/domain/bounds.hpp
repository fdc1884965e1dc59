#pragma once

// The far edges of a bounded plane need not fall between chunks. A chunk that lies across one has all its vertices,
// but those beyond the edge are moved onto it, and no triangle is left that has no area.

#include "field/program.hpp"
#include "world/domain/domain.hpp"

namespace knoll {

/// The X and Z of a bounded plane's far corner, in game metres.
std::optional<DVec2> far_corner(const Domain& domain);

/// The part of a rectangle that is on the map, if any.
std::optional<ChartRect> on_map(const Domain& domain, ChartRect rect);

/// A field whose only layer is `step`.
Field field_from(const Space& space, Step step);

/// A field that keeps, beyond a bounded plane, the values of its edges, as the vertices that are moved there need.
Field held_at_edges(const Field& field, const Space& space);

/// Drops the triangles that a bounded plane's edge has flattened.
void trim_at_edges(const Domain& domain, Chunk& chunk);

}  // namespace knoll
