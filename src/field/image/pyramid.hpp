#pragma once

#include "scene/image.hpp"

namespace knoll::imagery {

/// The sample at any column and row. Beyond its edges the grid is extrapolated with the slope that it has there.
float extended_at(const Grid<float>& grid, std::ptrdiff_t column, std::ptrdiff_t row);

/// Upsamples `coarse` by two with cubic interpolation. `width` and `rows` are twice its own, or one less than that.
Grid<float> upsampled(const Grid<float>& coarse, std::size_t width, std::size_t rows);

}  // namespace knoll::imagery
