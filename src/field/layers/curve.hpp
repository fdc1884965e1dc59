#pragma once

#include <span>
#include <vector>

#include "base/values.hpp"

namespace knoll {

/// What a `curve` layer with at least two points makes of some values.
std::vector<float> outputs_at(const CurvePoints& points, std::span<const float> inputs);

}  // namespace knoll
