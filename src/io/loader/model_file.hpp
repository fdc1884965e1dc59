#pragma once

#include <filesystem>
#include <string_view>

#include "base/diagnostic.hpp"
#include "scene/model.hpp"

namespace knoll {

/// The model in the file at `path`, which holds `bytes`, with levels of detail. Any format but glTF is refused by name.
Result<Model> decode_model(std::string_view bytes, const std::filesystem::path& path);

}  // namespace knoll
