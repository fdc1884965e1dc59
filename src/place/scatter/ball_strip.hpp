#pragma once

#include <vector>

#include "base/vector.hpp"

namespace knoll {

/// A fixed set of balls, sorted along the axis on which they spread most, so that a query tests only a strip of them.
class BallStrip {
 public:
  explicit BallStrip(std::vector<Ball> balls);

  [[nodiscard]] bool touches(const Ball& ball) const;

 private:
  std::vector<Ball> balls_;
  int axis_ = 0;
  double widest_ = 0;
};

}  // namespace knoll
