#pragma once

// The far edges of a bounded plane need not coincide with chunk borders. A chunk that crosses an edge keeps all its
// vertices, but those beyond the edge are moved onto it, and the triangles that this flattens are removed.

#include "field/program.hpp"
#include "world/domain/domain.hpp"

namespace knoll {

/// The X and Z of a bounded plane's far corner, in game metres.
std::optional<DVec2> far_corner(const Domain& domain);

/// The part of a rectangle that is on the map, if any.
std::optional<ChartRect> on_map(const Domain& domain, ChartRect rect);

/// A field whose only layer is `step`.
Field field_from(const Space& space, Step step);

/// Wraps a field so that positions beyond a bounded plane are clamped to its edges. A vertex that is moved onto the
/// edge then has the edge's value.
Field clamped_to_edges(const Field& field, const Space& space);

/// Drops the triangles that a bounded plane's edge has flattened.
void trim_at_edges(const Domain& domain, Chunk& chunk);

}  // namespace knoll
