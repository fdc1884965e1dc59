#include "io/tiff.hpp"

#include <tiffio.h>

#include <tiffio.hxx>

#include <algorithm>
#include <memory>

#include "base/assert.hpp"
#include "io/files.hpp"

namespace knoll {

namespace {

Status encode_tiff(const Grid<float>& grid, std::ostream& stream) {
  KNOLL_ASSERT(grid.channels == 1);
  TIFFSetErrorHandler(nullptr);
  TIFFSetWarningHandler(nullptr);
  const auto failed = [] { return failure("libtiff could not encode the heights"); };
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(TIFFStreamOpen("heights", &stream), TIFFClose);
  if (!file) return failed();
  TIFFSetField(file.get(), TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(grid.width));
  TIFFSetField(file.get(), TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(grid.rows));
  TIFFSetField(file.get(), TIFFTAG_SAMPLESPERPIXEL, 1);
  TIFFSetField(file.get(), TIFFTAG_BITSPERSAMPLE, 32);
  TIFFSetField(file.get(), TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
  TIFFSetField(file.get(), TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  TIFFSetField(file.get(), TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField(file.get(), TIFFTAG_ROWSPERSTRIP, 16U);
  std::vector<float> line(grid.width);
  for (std::uint32_t row = 0; row < grid.rows; ++row) {
    std::copy_n(&grid.at(0, row), grid.width, line.begin());
    if (TIFFWriteScanline(file.get(), line.data(), row, 0) < 0) return failed();
  }
  if (TIFFFlush(file.get()) == 0) return failed();
  return {};
}

}  // namespace

Status write_tiff(const std::filesystem::path& path, const Grid<float>& grid) {
  return write_stream(path, [&](std::ostream& stream) { return encode_tiff(grid, stream); });
}

}  // namespace knoll
