#pragma once

#include <cstddef>

#include "scene/raster.hpp"

namespace knoll {

/// A raster of voids, into which `copy_sample` can put the samples of `like`. Heights become one channel of floats.
Raster blank_like(const Raster& like, std::size_t width, std::size_t rows);

/// Whether `blank`, from `blank_like`, can hold the samples of `raster`.
bool can_hold(const Raster& blank, const Raster& raster);

/// Sets one pixel of `onto` to what `from` has at a fractional column and row: a blend of four heights, or else the
/// nearest pixel. The pixel stays as it is if that place is outside `from`, or is a void among heights.
void copy_sample(const Raster& from, const DVec2& place, Raster& onto, std::size_t column, std::size_t row);

/// A raster of heights as one channel of floats, with NaN for every sort of void. No marker can then be blended into
/// the ground beside it.
Raster as_plain_heights(const Raster& raster);

}  // namespace knoll
