#pragma once

#include <filesystem>

#include "base/diagnostic.hpp"
#include "scene/raster.hpp"

namespace knoll {

/// Whether the extension is one of those of files with no header, such as `.r16`.
bool is_raw_name(const std::filesystem::path& path);

/// One channel with no header. A size that is not given is that of a square. Signed numbers and floats are metres.
Result<Raster> read_raw(const std::filesystem::path& path, const RasterHints& hints);

/// An SRTM tile. Its name, such as `N46E007.hgt`, gives the latitude and with it the width of a cell.
Result<Raster> read_hgt(const std::filesystem::path& path);

}  // namespace knoll
