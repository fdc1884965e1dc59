#pragma once

#include "scene/image.hpp"

namespace knoll::imagery {

/// A smooth surface that gives `rounded` when it is rounded to multiples of `step`. Terraces of any width become
/// slopes, and no sample moves by more than half a step.
Grid<float> without_steps(const Grid<float>& rounded, float step);

}  // namespace knoll::imagery
