#pragma once

#include <filesystem>

#include "base/diagnostic.hpp"
#include "scene/raster.hpp"

namespace knoll {

/// Whether the extension is one of those of files with no header, such as `.r16`.
bool is_raw_name(const std::filesystem::path& path);

/// Reads one channel of samples with no header. With no size in `hints` the image is taken to be square; with one side,
/// the other follows from the file's length. Signed integers and floats are metres.
Result<Raster> read_raw(const std::filesystem::path& path, const RasterHints& hints);

/// An SRTM tile. Its name, such as `N46E007.hgt`, gives the latitude and with it the width of a cell.
Result<Raster> read_hgt(const std::filesystem::path& path);

}  // namespace knoll
