#pragma once

// Signs that a recipe reads a file in the wrong way.

#include <string_view>

#include "scene/raster.hpp"

namespace knoll::imagery {

/// Whether any pixel is not grey.
bool has_color(const Raster& raster);

/// Whether its name leaves open that the file has no header.
bool may_be_raw(std::string_view file);

/// Whether it has 16-bit numbers that jump about, and would not with their bytes the other way round.
bool has_swapped_bytes(const Raster& raster);

}  // namespace knoll::imagery
