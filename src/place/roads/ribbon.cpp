#include "place/roads/ribbon.hpp"

#include <algorithm>
#include <bit>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "base/segment.hpp"

namespace knoll {

Ribbon::Ribbon(std::vector<Point> points) : points_(std::move(points)), balls_(2 * std::bit_ceil(points_.size())) {
  KNOLL_ASSERT(points_.size() >= 2);
  double half = 0;
  for (const Point& point : points_) {
    half = std::max(half, point.half);
    reach_ = std::max(reach_, point.bank);
  }
  reach_ += half;
  bound(1, 0, points_.size() - 1);
}

Ball Ribbon::bound(std::size_t node, std::size_t first, std::size_t end) {
  Ball& ball = balls_[node];
  if (end - first == 1) {
    ball = ball_around(std::array{points_[first].foot, points_[end].foot});
  } else {
    const std::size_t middle = (first + end) / 2;
    const Ball before = bound(2 * node, first, middle);
    ball = ball_around(before, bound(2 * node + 1, middle, end));
  }
  // Rounding must not leave any of it outside.
  ball.radius += 1e-12 * (ball.radius + length(ball.centre));
  return ball;
}

template <class Visit>
void Ribbon::search(std::size_t node, std::size_t first, std::size_t end, const DVec3& foot, const double& most,
                    const Visit& visit) const {
  const auto squared_to = [&](std::size_t other) {
    return dot(foot - balls_[other].centre, foot - balls_[other].centre);
  };
  if (const double reach = balls_[node].radius + most; squared_to(node) > reach * reach) return;
  if (end - first == 1) {
    const DVec3 along = points_[end].foot - points_[first].foot;
    const DVec3 offset = foot - points_[first].foot;
    const double share = nearest_share(offset, along);
    visit(first, share, length(offset - along * share));
    return;
  }
  // The nearer half goes first, so that a search for the nearest can skip most of the other.
  const std::array ends{first, (first + end) / 2, end};
  const std::size_t nearer = squared_to(2 * node + 1) < squared_to(2 * node) ? 1 : 0;
  for (const std::size_t half : {nearer, 1 - nearer})
    search(2 * node + half, ends[half], ends[half + 1], foot, most, visit);
}

double Ribbon::distance_to(const DVec3& foot, double most) const {
  search(1, 0, points_.size() - 1, foot, most,
         [&](std::size_t /*segment*/, double /*share*/, double distance) { most = std::min(most, distance); });
  return most;
}

bool Ribbon::touches(const Ball& feet) const {
  return distance_to(feet.centre, feet.radius + reach_) < feet.radius + reach_;
}

std::optional<Ribbon::Section> Ribbon::section_at(const DVec3& foot) const {
  const double nearest = distance_to(foot, reach_);
  if (nearest >= reach_) return {};
  // Segments that are almost as near count too, and more of them further out.
  const double softness = 1e-3 + 0.03 * nearest + 0.15 * nearest * nearest / reach_;
  const double most = nearest + softness;
  Section sum{};
  double weights = 0;
  search(1, 0, points_.size() - 1, foot, most, [&](std::size_t segment, double share, double distance) {
    if (distance >= most) return;
    const Point& from = points_[segment];
    const Point& to = points_[segment + 1];
    const double weight = (most - distance) * (most - distance);
    const double half = mix(from.half, to.half, share);
    const double sideways = dot(foot - mix(from.foot, to.foot, share), mix(from.tilt, to.tilt, share));
    weights += weight;
    sum.half += weight * half;
    sum.level += weight * (mix(from.level, to.level, share) + sideways * (distance > half ? half / distance : 1));
    sum.bank += weight * mix(from.bank, to.bank, share);
    sum.overhang += weight * mix(from.overhang, to.overhang, share);
  });
  return Section{nearest - sum.half / weights, sum.half / weights, sum.level / weights, sum.bank / weights,
                 sum.overhang / weights};
}

}  // namespace knoll
