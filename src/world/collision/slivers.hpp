#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/vector.hpp"

namespace knoll {

struct TaggedTriangle {
  std::array<std::uint32_t, 3> corners;
  std::uint32_t tag = 0;  ///< The caller's. A triangle that is split gives it to both halves.

  [[nodiscard]] bool is_collapsed() const {
    return corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
  }
};

struct SliverOptions {
  double max_error;  ///< How far one flip may move the surface.
  /// Whether the open edges of the mesh must stay, because other meshes meet them.
  bool keeps_border;
};

/// Takes out triangles whose three corners lie nearly on one line, by flipping their longest edges. No vertex moves and
/// no crack opens. It does nothing about short edges, so merge the vertices that are close together first.
void flip_slivers(std::span<const DVec3> points, std::vector<TaggedTriangle>& triangles, const SliverOptions& options);

}  // namespace knoll
