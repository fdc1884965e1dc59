#pragma once

// Signs that a recipe reads a file in the wrong way.

#include <string_view>

#include "scene/raster.hpp"

namespace knoll::imagery {

/// Whether any pixel is not grey.
bool has_color(const Raster& raster);

/// Whether the file may be raw, with no header: its extension is not that of a known format.
bool may_be_raw(std::string_view file);

/// Whether the file is an SRTM tile whose name no longer gives its location, as N46E007.hgt does.
bool is_renamed_tile(std::string_view file);

/// Whether the raster seems to be read in the wrong byte order: its 16-bit samples jump about, or its floats have
/// absurd magnitudes, and swapping the bytes would cure that.
bool has_swapped_bytes(const Raster& raster);

/// Whether files often mark their voids with this number.
bool is_usual_for_voids(double number);

}  // namespace knoll::imagery
