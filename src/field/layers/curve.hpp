#pragma once

#include <span>
#include <vector>

#include "base/values.hpp"

namespace knoll {

/// Maps each input through the curve that a `curve` layer would draw through `points`, of which there must be at least
/// two.
std::vector<float> outputs_at(const CurvePoints& points, std::span<const float> inputs);

}  // namespace knoll
