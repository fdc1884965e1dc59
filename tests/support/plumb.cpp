#include "support/plumb.hpp"

#include <algorithm>
#include <limits>

namespace knoll::test {
namespace {

constexpr DVec3 slicing(0.6, 0.48, 0.64);

}  // namespace

Plumb::Plumb(std::vector<DVec3> corners, bool is_planet)
    : corners_(std::move(corners)), is_planet_(is_planet), balls_(corners_.size() / 3) {
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    Ball& ball = balls_[i];
    ball.centre = foot_of((corners_[3 * i] + corners_[3 * i + 1] + corners_[3 * i + 2]) / 3.0);
    for (std::size_t corner = 3 * i; corner < 3 * i + 3; ++corner)
      ball.radius = std::max(ball.radius, 1.01 * length(foot_of(corners_[corner]) - ball.centre));
    low_ = std::min(low_, dot(ball.centre, slicing) - ball.radius);
    high_ = std::max(high_, dot(ball.centre, slicing) + ball.radius);
  }
  for (std::uint32_t i = 0; i < balls_.size(); ++i) {
    const double along = dot(balls_[i].centre, slicing);
    for (std::size_t slice = slice_at(along - balls_[i].radius); slice <= slice_at(along + balls_[i].radius); ++slice)
      slices_[slice].push_back(i);
  }
}

std::size_t Plumb::slice_at(double along) const {
  return static_cast<std::size_t>(std::clamp((along - low_) / (high_ - low_), 0.0, 1.0) *
                                  static_cast<double>(slices_.size() - 1));
}

double Plumb::gap(const DVec3& point) const {
  const DVec3 up = up_at(point);
  const DVec3 foot = foot_of(point);
  double gap = std::numeric_limits<double>::infinity();
  // The triangle that the vertical is furthest inside. Rounding may leave it just outside the outermost.
  double deepest = -1e-3;
  for (const std::size_t i : slices_[slice_at(dot(foot, slicing))]) {
    if (dot(foot - balls_[i].centre, foot - balls_[i].centre) > balls_[i].radius * balls_[i].radius) continue;
    const DVec3 a = corners_[3 * i] - point;
    const DVec3 b = corners_[3 * i + 1] - point;
    const DVec3 c = corners_[3 * i + 2] - point;
    const DVec3 shares(dot(cross(b, c), up), dot(cross(c, a), up), dot(cross(a, b), up));
    const double total = shares.x + shares.y + shares.z;
    const double depth = std::min({shares.x, shares.y, shares.z}) / total;
    if (total <= 0 || depth <= deepest) continue;
    deepest = depth;
    gap = std::fabs(dot(a * shares.x + b * shares.y + c * shares.z, up)) / total;
  }
  return gap;
}

double Plumb::widest_gap(const std::vector<DVec3>& points) const {
  double widest = 0;
  for (const DVec3& point : points) widest = std::max(widest, gap(point));
  return widest;
}

std::size_t Plumb::overturned() const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < corners_.size(); i += 3) {
    const DVec3 normal = cross(corners_[i + 1] - corners_[i], corners_[i + 2] - corners_[i]);
    count += static_cast<std::size_t>(dot(normal, up_at(corners_[i])) < 0);
  }
  return count;
}

}  // namespace knoll::test
