#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/vector.hpp"

namespace knoll::test {

/// Drops verticals onto triangles: along Y, or on a planet through the origin.
class Plumb {
 public:
  /// Three corners for each triangle.
  Plumb(std::vector<DVec3> corners, bool is_planet);

  /// How far a point is above or below the ground. Infinite if there is none there.
  [[nodiscard]] double gap(const DVec3& point) const;
  [[nodiscard]] double widest_gap(const std::vector<DVec3>& points) const;
  /// How many triangles face down.
  [[nodiscard]] std::size_t overturned() const;

 private:
  [[nodiscard]] DVec3 up_at(const DVec3& point) const { return is_planet_ ? unit(point) : DVec3(0, 1, 0); }
  [[nodiscard]] DVec3 foot_of(const DVec3& point) const { return is_planet_ ? unit(point) : point * DVec3(1, 0, 1); }
  [[nodiscard]] std::size_t slice_at(double along) const;

  std::vector<DVec3> corners_;
  bool is_planet_;
  std::vector<Ball> balls_;  ///< Round the foot of each triangle.
  double low_ = 1e300;
  double high_ = -1e300;
  std::array<std::vector<std::uint32_t>, 512> slices_;
};

}  // namespace knoll::test
