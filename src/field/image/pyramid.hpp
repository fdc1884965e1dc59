#pragma once

#include "scene/image.hpp"

namespace knoll::imagery {

/// The sample at any column and row. Beyond its edges a grid goes on with the slope that it has there.
float extended_at(const Grid<float>& grid, std::ptrdiff_t column, std::ptrdiff_t row);

/// A grid of so many samples, four to each of `coarse`'s, on a cubic through them.
Grid<float> doubled(const Grid<float>& coarse, std::size_t width, std::size_t rows);

}  // namespace knoll::imagery
