#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "scene/raster.hpp"

namespace knoll {

/// The usual extensions of the files that `read_raster` reads, with a space between them.
constexpr std::string_view raster_extensions =
    "png jpg jpeg webp bmp tga gif pgm ppm exr tif tiff jp2 asc xyz vrt img adf dem dt0 dt1 dt2 bil flt bt ter hf2 grd "
    "nc nc4 h5 hdf bag gpkg csv sdat rst ers cub lbl hgt raw r8 r16 r32 f32";
bool has_raster_extension(const std::filesystem::path& path);

/// Reads any image or elevation file. RAW and SRTM files are known by their extensions, and the rest by their bytes.
/// A file of no known kind is RAW if `hints` give a size or a type. "ocean.nc:depth" names one grid of a file.
Result<Raster> read_raster(const std::filesystem::path& path, const RasterHints& hints = {});

/// The file that a raster's path stands for, which differs if the path names one of its grids or its folder.
std::filesystem::path file_of_raster(std::filesystem::path path);

/// The files that reading a raster reads: its own, its side files, and the tiles of a mosaic.
std::vector<std::filesystem::path> files_of_raster(const std::filesystem::path& named);

}  // namespace knoll
