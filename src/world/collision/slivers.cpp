#include "world/collision/slivers.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace knoll {
namespace {

/// A triangle is worth improving if the sine of its smallest angle is under this, which is about 15 degrees.
constexpr double good_sine = 0.26;
constexpr int most_flip_passes = 12;

using Corners = std::array<std::uint32_t, 3>;

class SliverFlipper {
 public:
  SliverFlipper(std::span<const DVec3> points, std::vector<TaggedTriangle>& triangles, const SliverOptions& options)
      : points_(points), triangles_(triangles), options_(options) {}

  /// Flips edges that share no triangle, and returns whether there were any.
  bool run_pass() {
    std::vector<std::size_t> slivers;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::size_t>> users;
    std::vector<bool> is_end(points_.size());
    for (std::size_t i = 0; i < triangles_.size(); ++i) {
      Corners& corners = triangles_[i].corners;
      if (least_sine(corners) >= good_sine) continue;
      put_longest_edge_first(corners);
      slivers.push_back(i);
      users[std::minmax(corners[0], corners[1])];
      is_end[corners[0]] = is_end[corners[1]] = true;
    }
    for (std::size_t i = 0; i < triangles_.size() && !slivers.empty(); ++i) {
      for (std::size_t edge = 0; edge < 3; ++edge) {
        const std::uint32_t from = triangles_[i].corners[edge];
        const std::uint32_t to = triangles_[i].corners[(edge + 1) % 3];
        if (!is_end[from] || !is_end[to]) continue;
        if (const auto found = users.find(std::minmax(from, to)); found != users.end()) found->second.push_back(i);
      }
    }
    is_gone_.assign(triangles_.size(), false);
    is_near_flip_.assign(points_.size(), false);
    std::vector<TaggedTriangle> result;
    for (const std::size_t sliver : slivers) {
      const Corners& corners = triangles_[sliver].corners;
      flip(sliver, users[std::minmax(corners[0], corners[1])], result);
    }
    if (std::ranges::count(is_gone_, true) == 0) return false;
    for (std::size_t i = 0; i < triangles_.size(); ++i) {
      if (!is_gone_[i]) result.push_back(triangles_[i]);
    }
    triangles_ = std::move(result);
    return true;
  }

 private:
  [[nodiscard]] DVec3 normal_of(const Corners& corners) const {
    return cross(points_[corners[1]] - points_[corners[0]], points_[corners[2]] - points_[corners[0]]);
  }

  [[nodiscard]] std::array<double, 3> squared_sides(const Corners& corners) const {
    std::array<double, 3> sides{};
    for (std::size_t i = 0; i < 3; ++i) {
      const DVec3 side = points_[corners[(i + 1) % 3]] - points_[corners[i]];
      sides[i] = dot(side, side);
    }
    return sides;
  }

  /// The sine of the smallest angle, which lies between the two longest sides.
  [[nodiscard]] double least_sine(const Corners& corners) const {
    const auto [a, b, c] = squared_sides(corners);
    const DVec3 normal = normal_of(corners);
    return std::sqrt(dot(normal, normal) / std::max({a * b, b * c, c * a, 1e-300}));
  }

  void put_longest_edge_first(Corners& corners) const {
    const std::array<double, 3> sides = squared_sides(corners);
    std::ranges::rotate(corners, corners.begin() + (std::ranges::max_element(sides) - sides.begin()));
  }

  /// Drops a sliver, and splits each other triangle on its longest edge at its third corner, if that is an improvement.
  void flip(std::size_t sliver, std::span<const std::size_t> users, std::vector<TaggedTriangle>& added) {
    const auto [from, to, apex] = triangles_[sliver].corners;
    // `users` is out of date if another flip in this pass has touched the edge.
    if (is_near_flip_[from] && is_near_flip_[to]) return;
    const DVec3 edge = points_[to] - points_[from];
    const double thickness = length(normal_of(triangles_[sliver].corners)) / length(edge);
    double before = 1;
    double after = 1;
    int balance = 0;
    std::vector<TaggedTriangle> halves;
    for (const std::size_t user : users) {
      const TaggedTriangle& whole = triangles_[user];
      const auto start = static_cast<std::size_t>(std::ranges::find(whole.corners, from) - whole.corners.begin());
      balance += whole.corners[(start + 1) % 3] == to ? 1 : -1;
      before = std::min(before, least_sine(whole.corners));
      const DVec3 normal = unit(normal_of(whole.corners));
      for (const std::uint32_t end : {from, to}) {
        TaggedTriangle half = whole;
        std::ranges::replace(half.corners, end, apex);
        if (half.is_collapsed()) continue;
        const bool is_folded = dot(normal_of(half.corners), normal) < 0;
        const bool is_level = std::fabs(dot(points_[apex] - points_[from], normal)) <= options_.max_error &&
                              dot(normal_of(triangles_[sliver].corners), normal) > 0;
        if (is_folded || (thickness > options_.max_error && !is_level)) return;
        after = std::min(after, least_sine(half.corners));
        halves.push_back(half);
      }
    }
    if (after <= before || (balance != 0 && (options_.keeps_border || thickness > options_.max_error))) return;
    for (const std::size_t user : users) {
      is_gone_[user] = true;
      for (const std::uint32_t corner : triangles_[user].corners) is_near_flip_[corner] = true;
    }
    added.insert(added.end(), halves.begin(), halves.end());
  }

  std::span<const DVec3> points_;
  std::vector<TaggedTriangle>& triangles_;
  SliverOptions options_;
  std::vector<bool> is_gone_;       ///< For each triangle, in this pass.
  std::vector<bool> is_near_flip_;  ///< For each point, in this pass.
};

}  // namespace

void flip_slivers(std::span<const DVec3> points, std::vector<TaggedTriangle>& triangles, const SliverOptions& options) {
  SliverFlipper flipper(points, triangles, options);
  for (int pass = 0; pass < most_flip_passes && flipper.run_pass();) ++pass;
}

}  // namespace knoll
