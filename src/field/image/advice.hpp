#pragma once

// Signs that a recipe reads a file in the wrong way.

#include <optional>
#include <string_view>

#include "base/values.hpp"
#include "scene/raster.hpp"

namespace knoll::imagery {

/// Whether any visible pixel is clearly not grey.
bool has_color(const Raster& raster);

/// Whether every sample is 0, 255 or a void.
bool has_only_0_and_255(const Raster& raster);

/// Whether the file may be raw, with no header: it has no extension, or one that such files have.
bool may_be_raw(std::string_view file);

/// Whether the file is an SRTM tile whose name no longer gives its location, as N46E007.hgt does.
bool is_renamed_tile(std::string_view file);

/// Whether the raster seems to be read in the wrong byte order: its 16-bit samples jump about, or its floats have
/// absurd magnitudes, and swapping the bytes would cure that.
bool has_swapped_bytes(const Raster& raster);

/// The length of a row at which a raw raster is far smoother than it is as read, if there is one.
std::optional<std::size_t> better_width(const Raster& raster);

/// How many channels the samples of a raw raster seem to take turns in.
std::size_t interleaved_channels(const Raster& raster);

/// Whether a corner is 0 while all the ground is far from 0, as where a turned map was padded.
bool has_blank_corner(const Raster& raster);

/// A height within `extremes` that stands far above or below all eight samples around it.
std::optional<float> lone_spike(const Raster& raster, const Range& extremes);

}  // namespace knoll::imagery
