#pragma once

#include <filesystem>

#include "base/diagnostic.hpp"
#include "scene/raster.hpp"

namespace knoll {

/// The first image of any TIFF or BigTIFF, turned north up. Its numbers are metres if they are signed, floats, or
/// georeferenced and of more than eight bits. A palette becomes RGB, and bands after the fourth are dropped.
Result<Raster> read_tiff(const std::filesystem::path& path);

}  // namespace knoll
