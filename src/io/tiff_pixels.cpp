#include "io/tiff_pixels.hpp"

#include <Imath/half.h>
#include <tiffio.h>

#include <algorithm>
#include <cstring>

#include "base/assert.hpp"
#include "io/raster_size.hpp"

namespace knoll {
namespace {

/// Reads every `stride`th sample of a row, from `first` on.
using Unpack = void (*)(const std::uint8_t* row, std::size_t first, std::size_t stride, std::size_t bits,
                        std::span<double> out);

template <class Stored>
void unpack(const std::uint8_t* row, std::size_t first, std::size_t stride, std::size_t /*bits*/,
            std::span<double> out) {
  for (std::size_t i = 0; i < out.size(); ++i) {
    Stored sample{};
    std::memcpy(static_cast<void*>(&sample), row + (first + i * stride) * sizeof(Stored), sizeof(Stored));
    out[i] = static_cast<double>(sample);
  }
}

void unpack_bits(const std::uint8_t* row, std::size_t first, std::size_t stride, std::size_t bits,
                 std::span<double> out) {
  for (std::size_t i = 0; i < out.size(); ++i) {
    const std::size_t start = (first + i * stride) * bits;
    std::uint32_t sample = 0;
    for (std::size_t bit = start; bit < start + bits; ++bit)
      sample = sample << 1U | (row[bit / 8] >> (7 - bit % 8) & 1U);
    out[i] = sample;
  }
}

template <class... Stored>
Unpack unpack_one_of(std::size_t bits) {
  Unpack found = nullptr;
  ((found = 8 * sizeof(Stored) == bits ? unpack<Stored> : found), ...);
  return found;
}

Unpack unpack_for(const TiffLayout& layout) {
  switch (layout.format) {
    case SAMPLEFORMAT_IEEEFP:
      return unpack_one_of<Imath::half, float, double>(layout.bits);
    case SAMPLEFORMAT_INT:
      return unpack_one_of<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(layout.bits);
    case SAMPLEFORMAT_UINT:
    case SAMPLEFORMAT_VOID:
      if (layout.bits % 8 != 0 && layout.bits < 32) return unpack_bits;
      return unpack_one_of<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(layout.bits);
    default:
      return nullptr;
  }
}

std::size_t row_bytes(const TiffLayout& layout) {
  return (std::size_t{layout.block_width} * (layout.channels / layout.planes) * layout.bits + 7) / 8;
}

struct Block {
  std::uint32_t index;
  std::size_t plane;
  std::size_t column;
  std::size_t row;
  std::size_t width;  ///< Of the part within the image, like `rows`.
  std::size_t rows;
};

/// Calls `visit` for each tile or strip in the file's order. Stops and returns false as soon as `visit` does.
template <class Visit>
bool all_blocks(const TiffLayout& layout, const Visit& visit) {
  std::uint32_t index = 0;
  for (std::size_t plane = 0; plane < layout.planes; ++plane) {
    for (std::size_t row = 0; row < layout.rows; row += layout.block_rows) {
      for (std::size_t column = 0; column < layout.width; column += layout.block_width) {
        const Block block{index++,
                          plane,
                          column,
                          row,
                          std::min<std::size_t>(layout.block_width, layout.width - column),
                          std::min<std::size_t>(layout.block_rows, layout.rows - row)};
        if (!visit(block)) return false;
      }
    }
  }
  return true;
}

/// An upper bound on a method's compression ratio, or 0 if none is known. It exposes small files that claim huge
/// images.
std::uint64_t best_ratio(std::uint16_t compression) {
  switch (compression) {
    case COMPRESSION_NONE:
      return 1;
    case COMPRESSION_PACKBITS:
      return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
      return 1100;
    case COMPRESSION_LZW:
      return 3000;
    default:
      return 0;
  }
}

Status check_blocks(TIFF* file, const TiffLayout& layout, std::uint16_t compression, std::uint64_t length) {
  // A tile may be larger than a small image, but not absurdly so.
  constexpr std::uint32_t spare = 4096;
  if (layout.block_width == 0 || layout.block_rows == 0 || layout.block_width > layout.width + spare ||
      layout.block_rows > layout.rows + spare) {
    return failure(
        fmt::format("the TIFF is damaged: it claims tiles of {} x {}", layout.block_width, layout.block_rows));
  }
  std::uint64_t end = 0;
  const std::uint64_t ratio = best_ratio(compression);
  const bool are_large_enough = all_blocks(layout, [&](const Block& block) {
    const std::uint64_t start = TIFFGetStrileOffset(file, block.index);
    const std::uint64_t bytes = TIFFGetStrileByteCount(file, block.index);
    end = std::max(end, start + std::min(bytes, UINT64_MAX - start));
    const bool is_sparse = start == 0 && bytes == 0;
    return is_sparse || bytes > length || ratio == 0 || bytes * ratio >= row_bytes(layout) * block.rows;
  });
  if (end > length) {
    return failure(fmt::format("the TIFF is truncated: it has {} bytes, and its pixels run to {}", length, end),
                   "save or download it again");
  }
  if (are_large_enough) return {};
  return failure(fmt::format("the TIFF is damaged: it is too short for the {} x {} pixels that it claims", layout.width,
                             layout.rows),
                 "save or download it again");
}

}  // namespace

Result<TiffLayout> tiff_layout(tiff* file, std::uint64_t length) {
  TiffLayout layout;
  std::uint16_t planar = PLANARCONFIG_CONTIG;
  std::uint16_t compression = COMPRESSION_NONE;
  TIFFGetField(file, TIFFTAG_IMAGEWIDTH, &layout.width);
  TIFFGetField(file, TIFFTAG_IMAGELENGTH, &layout.rows);
  TIFFGetField(file, TIFFTAG_SAMPLESPERPIXEL, &layout.channels);
  TIFFGetField(file, TIFFTAG_BITSPERSAMPLE, &layout.bits);
  TIFFGetField(file, TIFFTAG_SAMPLEFORMAT, &layout.format);
  TIFFGetField(file, TIFFTAG_PHOTOMETRIC, &layout.photometric);
  TIFFGetField(file, TIFFTAG_PLANARCONFIG, &planar);
  TIFFGetField(file, TIFFTAG_COMPRESSION, &compression);
  if (const Status size = check_raster_size(layout.width, layout.rows); !size) return failure(size);
  if (planar == PLANARCONFIG_SEPARATE) layout.planes = layout.channels;
  if (TIFFIsTiled(file) != 0) {
    TIFFGetField(file, TIFFTAG_TILEWIDTH, &layout.block_width);
    TIFFGetField(file, TIFFTAG_TILELENGTH, &layout.block_rows);
  } else {
    TIFFGetFieldDefaulted(file, TIFFTAG_ROWSPERSTRIP, &layout.block_rows);
    layout.block_rows = std::min(layout.block_rows, layout.rows);
    layout.block_width = layout.width;
  }

  if (TIFFIsCODECConfigured(compression) == 0) {
    return failure(fmt::format("the TIFF is compressed by method {}, which this libtiff lacks", compression),
                   "save it with Deflate or LZW");
  }
  if (layout.photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG) {
    TIFFSetField(file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    layout.photometric = PHOTOMETRIC_RGB;
  }
  if (layout.photometric > PHOTOMETRIC_MASK) return failure("the TIFF is neither grey nor RGB", "save it as grey");
  if (unpack_for(layout) == nullptr) {
    return failure(fmt::format("the TIFF's {}-bit samples are not plain integers or floats", layout.bits),
                   "save it with 16-bit integers or 32-bit floats");
  }
  constexpr int most_bands = 64;
  if (layout.channels > most_bands) {
    return failure(fmt::format("the TIFF has {} bands, over the limit of {}", layout.channels, most_bands),
                   "save the band with the heights alone");
  }
  return check_blocks(file, layout, compression, length).map([&] { return layout; });
}

bool read_tiff_pixels(tiff* file, const TiffLayout& layout, std::size_t channels, double absent, const TiffRun& take) {
  const Unpack unpack_row = unpack_for(layout);
  KNOLL_ASSERT(unpack_row != nullptr);
  const std::size_t together = layout.channels / layout.planes;
  const bool is_tiled = TIFFIsTiled(file) != 0;
  std::vector<std::uint8_t> bytes(row_bytes(layout) * layout.block_rows);
  std::vector<double> numbers;
  return all_blocks(layout, [&](const Block& block) {
    if (block.plane >= channels) return true;
    const bool is_stored = TIFFGetStrileByteCount(file, block.index) > 0;
    const auto size = static_cast<tmsize_t>(is_tiled ? bytes.size() : row_bytes(layout) * block.rows);
    const auto decode = is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    if (is_stored && decode(file, block.index, bytes.data(), size) != size) return false;
    numbers.assign(block.width, absent);
    for (std::size_t row = 0; row < block.rows; ++row) {
      for (std::size_t channel = 0; channel < std::min(together, channels); ++channel) {
        if (is_stored) unpack_row(&bytes[row * row_bytes(layout)], channel, together, layout.bits, numbers);
        take(block.column, block.row + row, block.plane + channel, numbers);
      }
    }
    return true;
  });
}

}  // namespace knoll
