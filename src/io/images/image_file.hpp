#pragma once

#include <filesystem>
#include <string_view>

#include "base/diagnostic.hpp"
#include "scene/image.hpp"

namespace knoll {

/// The picture in the bytes of a PNG, JPEG, WebP, TIFF, BMP, TGA or GIF file, with 8 bits a channel.
Result<Image> decode_image(std::string_view bytes);

/// Any file that `read_raster` reads, as a picture. Floats are linear light and become sRGB, unless the file is named
/// as a map of normals, roughness or occlusion.
Result<Image> read_image(const std::filesystem::path& path);

}  // namespace knoll
