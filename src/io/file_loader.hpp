#pragma once

#include <filesystem>

#include "scene/loader.hpp"

namespace knoll {

/// Reads a recipe's files from the disk, relative to `folder`.
Loader file_loader(const std::filesystem::path& folder);

}  // namespace knoll
