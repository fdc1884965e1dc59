#pragma once

#include <vector>

#include "cases.hpp"

namespace knoll::bench {

/// A noisy ellipsoid that fills most of `cells` cells a side. It has `cells` + 3 samples a side, one being an apron.
std::vector<float> noisy_ellipsoid(int cells);

}  // namespace knoll::bench
