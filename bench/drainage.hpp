#pragma once

#include <benchmark/benchmark.h>

#include "scene/image.hpp"

namespace knoll::bench {

/// 2048 by 2048 samples of fractal noise, a third of which lie in hollows.
Grid<float> drainage_map();

}  // namespace knoll::bench
