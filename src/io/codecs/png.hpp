#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/diagnostic.hpp"
#include "base/values.hpp"
#include "scene/image.hpp"

namespace knoll {

/// Whether the bytes begin as a PNG does.
inline bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG\r\n\x1A\n"); }

/// Any colour type and bit depth, interlaced or not, with no gamma applied. A palette becomes RGB.
/// `Sample` is std::uint8_t or std::uint16_t; other depths are scaled to it.
template <class Sample>
Result<Grid<Sample>> decode_png(std::string_view bytes);

template <class Sample>
Result<std::string> encode_png(const Grid<Sample>& image);

/// Each byte is a position in the palette.
Result<std::string> encode_indexed_png(const Grid<std::uint8_t>& indices, std::span<const Color> palette);

}  // namespace knoll
