#include "place/scatter/ball_strip.hpp"

#include <algorithm>
#include <utility>

namespace knoll {

BallStrip::BallStrip(std::vector<Ball> balls) : balls_(std::move(balls)) {
  DVec3 spread(0);
  for (const Ball& ball : balls_) {
    widest_ = std::max(widest_, ball.radius);
    const DVec3 offset = ball.centre - balls_[0].centre;
    spread += offset * offset;
  }
  axis_ = std::ranges::max({0, 1, 2}, {}, [&](int axis) { return spread[axis]; });
  std::ranges::sort(balls_, {}, [this](const Ball& ball) { return ball.centre[axis_]; });
}

bool BallStrip::touches(const Ball& ball) const {
  const auto from = [&](double offset) {
    return std::ranges::lower_bound(balls_, ball.centre[axis_] + offset, {},
                                    [this](const Ball& own) { return own.centre[axis_]; });
  };
  const double half = 1.01 * (widest_ + ball.radius);
  return std::any_of(from(-half), from(half), [&](const Ball& own) {
    const DVec3 apart = own.centre - ball.centre;
    return dot(apart, apart) < (own.radius + ball.radius) * (own.radius + ball.radius);
  });
}

}  // namespace knoll
