#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "base/diagnostic.hpp"

struct tiff;

namespace knoll {

/// How the current image of a TIFF is stored. A block is a tile or a strip.
struct TiffLayout {
  std::uint32_t width = 0;
  std::uint32_t rows = 0;
  std::uint32_t block_width = 0;
  std::uint32_t block_rows = 0;
  std::uint16_t channels = 1;
  std::uint16_t planes = 1;
  std::uint16_t bits = 1;
  std::uint16_t format = 1;
  std::uint16_t photometric = 1;
};

/// Reads the layout of the current image without decoding it. Fails if the pixels are too many, of an unsupported kind,
/// or not all within the file's `length` in bytes.
Result<TiffLayout> tiff_layout(tiff* file, std::uint64_t length);

/// Receives a run of samples from one row of one channel, starting at `column`.
using TiffRun =
    std::function<void(std::size_t column, std::size_t row, std::size_t channel, std::span<const double> numbers)>;

/// Decodes the first `channels` channels of a layout from `tiff_layout`. Blocks that a sparse file omits are filled
/// with `absent`. Returns false if a block is damaged.
bool read_tiff_pixels(tiff* file, const TiffLayout& layout, std::size_t channels, double absent, const TiffRun& take);

}  // namespace knoll
