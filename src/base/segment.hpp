#pragma once

// The nearest point of a straight segment, in a plane or in space. The segment runs along `way`, which may have no
// length, and the other point is at `offset` from its start.

#include <algorithm>

#include "base/exact.hpp"
#include "base/vector.hpp"

namespace knoll {

/// How far along the segment the nearest point lies, from 0 to 1.
template <class V>
double nearest_share(const V& offset, const V& way) {
  return saturate(dot(offset, way) / std::max(dot(way, way), 1e-12));
}

template <class V>
double distance_from_segment(const V& offset, const V& way) {
  return length(offset - way * nearest_share(offset, way));
}

}  // namespace knoll
