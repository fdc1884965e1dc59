#pragma once

#include <vector>

#include "place/chart.hpp"

namespace knoll {

/// A rectangle of ground around a point, as seen from above it. Below, `radius` is a planet's, or 0.
struct GroundRect {
  DVec3 centre{0};
  DVec2 size{0};  ///< From west to east, and from north to south.

  bool operator==(const GroundRect&) const = default;
  /// Whether a point, at any altitude, is at least `inset` inside the rectangle. `compass` is the one at `centre`.
  [[nodiscard]] bool contains(const DVec3& point, const Compass& compass, double radius, double inset = 0) const;
  /// Chart rectangles that together cover this rectangle.
  [[nodiscard]] std::vector<ChartRect> cover(const Chart& chart, double radius) const;
};

}  // namespace knoll
