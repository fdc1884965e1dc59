#pragma once

#include <filesystem>
#include <optional>

#include "base/diagnostic.hpp"
#include "scene/raster.hpp"

namespace knoll {

/// One channel of 32-bit floats, uncompressed, which every reader takes.
Status write_tiff(const std::filesystem::path& path, const Grid<float>& grid, const std::optional<Georeference>& place);

}  // namespace knoll
