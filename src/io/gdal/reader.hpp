#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "scene/raster.hpp"

namespace knoll {

/// The first four bands of a file, turned north up. Its numbers are metres if they are signed, floats, scaled, in a
/// named unit, or georeferenced and of more than eight bits. A palette becomes colours, unless `keeps_indices`.
/// `variable` chooses among the grids of a file that has several, and may be empty.
Result<Raster> read_with_gdal(const std::filesystem::path& path, const std::string& variable, bool keeps_indices);
Result<Raster> decode_with_gdal(std::string_view bytes);

/// Whether a driver takes the file for one of its own, even a damaged one.
bool is_known_to_gdal(const std::filesystem::path& path);

/// The other files that reading one would read: its side files, and the tiles of a mosaic.
std::vector<std::filesystem::path> gdal_side_files(const std::filesystem::path& path);

}  // namespace knoll
