#pragma once

// Signs that a recipe reads a file in the wrong way.

#include <string_view>

#include "scene/raster.hpp"

namespace knoll::imagery {

/// Whether any pixel is not grey.
bool has_color(const Raster& raster);

/// Whether its name leaves open that the file has no header.
bool may_be_raw(std::string_view file);

/// Whether it is an SRTM tile that has lost the name, such as N46E007, which says where it lies.
bool is_renamed_tile(std::string_view file);

/// Whether it has 16-bit numbers that jump about, or floats of absurd sizes, and would not with their bytes the other
/// way round.
bool has_swapped_bytes(const Raster& raster);

/// Whether files often mark their voids with this number.
bool is_usual_for_voids(double number);

}  // namespace knoll::imagery
