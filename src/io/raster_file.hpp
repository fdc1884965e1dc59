#pragma once

#include <filesystem>

#include "base/diagnostic.hpp"
#include "scene/raster.hpp"

namespace knoll {

/// Reads a PNG, TIFF or EXR, known by its first bytes, or a RAW or SRTM file, known by its extension.
/// A file of no known kind is RAW if `hints` give a size or a type.
Result<Raster> read_raster(const std::filesystem::path& path, const RasterHints& hints = {});

}  // namespace knoll
