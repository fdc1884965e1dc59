#pragma once

#include <filesystem>

#include "base/diagnostic.hpp"
#include "scene/raster.hpp"

namespace knoll {

/// The first part of an OpenEXR file, in lines or tiles: its colour channels, else the one that is most like a height.
Result<Raster> read_exr(const std::filesystem::path& path);

/// 32-bit floats, compressed without loss. One to four channels are Y, YA, RGB or RGBA.
Status write_exr(const std::filesystem::path& path, const Grid<float>& grid);

}  // namespace knoll
