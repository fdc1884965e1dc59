#pragma once

#include <filesystem>

#include "base/diagnostic.hpp"
#include "scene/raster.hpp"

namespace knoll {

/// Reads the first part of a scanline or tiled OpenEXR file. It takes R, G and B if all are there, otherwise the first
/// of Y, R and Z, and with them A. A file with none of those gives its first channel.
Result<Raster> read_exr(const std::filesystem::path& path);

/// 32-bit floats, compressed without loss. One to four channels are Y, YA, RGB or RGBA.
Status write_exr(const std::filesystem::path& path, const Grid<float>& grid);

}  // namespace knoll
