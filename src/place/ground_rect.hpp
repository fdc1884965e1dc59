#pragma once

#include <vector>

#include "place/chart.hpp"

namespace knoll {

/// A rectangle of ground around a point, as seen from above it. Below, `radius` is a planet's, or 0.
struct GroundRect {
  DVec3 centre{0};
  DVec2 size{0};  ///< From west to east, and from north to south.

  bool operator==(const GroundRect&) const = default;
  /// Whether a point, at any altitude, is more than `inset` inside it. `compass` is that at its centre.
  [[nodiscard]] bool contains(const DVec3& point, const Compass& compass, double radius, double inset = 0) const;
  /// Rectangles of a chart that hold all of it.
  [[nodiscard]] std::vector<ChartRect> cover(const Chart& chart, double radius) const;
};

}  // namespace knoll
