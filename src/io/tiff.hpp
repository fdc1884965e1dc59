#pragma once

#include <filesystem>

#include "base/diagnostic.hpp"
#include "scene/image.hpp"

namespace knoll {

/// One channel of 32-bit floats, uncompressed, which every reader takes.
Status write_tiff(const std::filesystem::path& path, const Grid<float>& grid);

}  // namespace knoll
