#pragma once

// Plane geometry on the map of a town or a road.

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/exact.hpp"
#include "base/segment.hpp"
#include "base/vector.hpp"

namespace knoll::planar {

using Line = std::vector<DVec2>;

/// Rotates a vector 90° anticlockwise, as seen from above.
inline DVec2 left_of(const DVec2& way) { return {way.y, -way.x}; }
/// The unit vector `degrees` anticlockwise from east.
inline DVec2 heading(double degrees) { return {cos_degrees(degrees), -sin_degrees(degrees)}; }

/// The parameter, from 0 to 1, of the point on a segment that is nearest to `point`.
inline double share_along(const DVec2& point, const DVec2& from, const DVec2& to) {
  return nearest_share(point - from, to - from);
}

inline double distance_between(const DVec2& point, const DVec2& from, const DVec2& to) {
  return length(point - mix(from, to, share_along(point, from, to)));
}

double length_of(const Line& line);
/// The point at `distance` along a polyline, clamped to its ends, and the index of the segment that holds it.
std::pair<DVec2, std::size_t> point_along(const Line& line, double distance);
/// Resamples a polyline at equal steps of about `pitch`, keeping its ends.
Line resampled(const Line& line, double pitch);

/// An oriented rectangle.
struct Rectangle {
  DVec2 centre{0};
  DVec2 front{0, 1};  ///< Its own Z, a unit vector.
  DVec2 half{0};      ///< Half extents along its own X and Z.

  [[nodiscard]] DVec2 right() const { return left_of(front); }
  /// Maps local coordinates, from -1 to 1 on each axis, to the plan's map.
  [[nodiscard]] DVec2 at(const DVec2& own) const {
    return centre + right() * (own.x * half.x) + front * (own.y * half.y);
  }
  [[nodiscard]] std::array<DVec2, 4> corners() const { return {at({-1, 1}), at({1, 1}), at({1, -1}), at({-1, -1})}; }
  [[nodiscard]] Rectangle grown(double margin) const { return {centre, front, half + margin}; }
  /// The distance to a point, which is 0 inside.
  [[nodiscard]] double distance_to(const DVec2& point) const {
    return length(DVec2(std::max(std::fabs(dot(point - centre, right())) - half.x, 0.0),
                        std::max(std::fabs(dot(point - centre, front)) - half.y, 0.0)));
  }
  /// The distance to a segment. It is wrong for a segment that crosses the rectangle with both ends outside.
  [[nodiscard]] double distance_to(const DVec2& from, const DVec2& to) const;
  [[nodiscard]] bool overlaps(const Rectangle& other) const;
  /// Points all over it and round its edge, at most `pitch` apart each way.
  [[nodiscard]] Line samples(double pitch) const;
};

/// A square of evenly spaced nodes around the origin, row by row.
class Lattice {
 public:
  Lattice() = default;
  /// It holds every point within `reach` of the origin.
  Lattice(double reach, double step) : step_(step), half_(floor_to_int(reach / step) + 1) {}

  [[nodiscard]] double step() const { return step_; }
  [[nodiscard]] std::size_t side() const { return static_cast<std::size_t>(2 * half_ + 1); }
  [[nodiscard]] std::size_t size() const { return side() * side(); }
  [[nodiscard]] DVec2 point(std::size_t node) const {
    const std::size_t row = row_of(node);
    return DVec2(static_cast<std::int64_t>(node - row * side()) - half_, static_cast<std::int64_t>(row) - half_) *
           step_;
  }
  [[nodiscard]] std::size_t nearest(const DVec2& point) const { return index_of(point.y) * side() + index_of(point.x); }
  /// Interpolates bilinearly, clamping the point to the lattice.
  [[nodiscard]] double sample(std::span<const float> values, const DVec2& point) const;

  /// Calls `visit` for a square of nodes that includes the nearest node of every point within `reach` of `centre`.
  template <class Visit>
  void around(const DVec2& centre, double reach, const Visit& visit) const {
    const std::size_t first = index_of(centre.x - reach);
    const std::size_t last = index_of(centre.x + reach);
    for (std::size_t row = index_of(centre.y - reach), end = index_of(centre.y + reach); row <= end; ++row) {
      for (std::size_t column = first; column <= last; ++column) visit(row * side() + column);
    }
  }

  /// The same, and also passes each node's `point`.
  template <class Visit>
  void around_points(const DVec2& centre, double reach, const Visit& visit) const {
    const auto first = static_cast<std::int64_t>(index_of(centre.x - reach));
    const auto last = static_cast<std::int64_t>(index_of(centre.x + reach));
    for (std::size_t row = index_of(centre.y - reach), end = index_of(centre.y + reach); row <= end; ++row) {
      for (std::int64_t column = first; column <= last; ++column) {
        visit(row * side() + static_cast<std::size_t>(column),
              DVec2(column - half_, static_cast<std::int64_t>(row) - half_) * step_);
      }
    }
  }

  /// Calls `visit` for each of a node's neighbours along the axes, of which there are up to four.
  template <class Visit>
  void beside(std::size_t node, const Visit& visit) const {
    const std::size_t column = node - row_of(node) * side();
    if (node >= side()) visit(node - side());
    if (column > 0) visit(node - 1);
    if (column + 1 < side()) visit(node + 1);
    if (node + side() < size()) visit(node + side());
  }

  /// For each node, the index of the nearest marked node, with an error of a small part of a step. Empty if no node is
  /// marked.
  [[nodiscard]] std::vector<std::uint32_t> nearest_marked(const std::vector<bool>& marks) const;
  /// For each node, the distance to the nearest marked node, or a million if there is none.
  [[nodiscard]] std::vector<float> distances_to(const std::vector<bool>& marks) const;
  /// Averages each node of `changed` with those beside it that are in `read`.
  void blur(std::vector<float>& values, const std::vector<bool>& changed, const std::vector<bool>& read,
            int passes) const;

 private:
  /// Many processors divide 32 bits several times as fast as 64.
  [[nodiscard]] std::size_t row_of(std::size_t node) const {
    return static_cast<std::uint32_t>(node) / static_cast<std::uint32_t>(side());
  }
  [[nodiscard]] double coordinate_of(double along) const {
    return std::clamp(along / step_ + static_cast<double>(half_), 0.0, static_cast<double>(2 * half_));
  }
  [[nodiscard]] std::size_t index_of(double along) const {
    return static_cast<std::size_t>(round_to_int(coordinate_of(along)));
  }

  double step_ = 1;
  std::int64_t half_ = 1;
};

/// A uniform grid of item indices, for finding the items near a point.
class Bins {
 public:
  Bins() : Bins(0, 1) {}
  Bins(double reach, double step) : lattice_(reach, step), bins_(lattice_.size()) {}

  /// `at` will list the item for every point within `reach` of `centre`.
  void add(std::size_t item, const DVec2& centre, double reach) {
    lattice_.around(centre, reach, [&](std::size_t bin) { bins_[bin].push_back(static_cast<std::uint32_t>(item)); });
  }
  [[nodiscard]] std::span<const std::uint32_t> at(const DVec2& point) const { return bins_[lattice_.nearest(point)]; }
  /// Visits what `at` lists for the points within `reach`, some of it more than once.
  template <class Visit>
  void around(const DVec2& point, double reach, const Visit& visit) const {
    lattice_.around(point, reach, [&](std::size_t bin) {
      for (const std::uint32_t item : bins_[bin]) visit(item);
    });
  }

 private:
  Lattice lattice_;
  std::vector<std::vector<std::uint32_t>> bins_;
};

/// The indices of `keys` in ascending order of key. Equal keys keep their order.
std::vector<std::uint32_t> order_of(std::span<const double> keys);

}  // namespace knoll::planar
