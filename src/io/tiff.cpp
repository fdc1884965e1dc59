#include "io/tiff.hpp"

#include <tiffio.h>

#include <algorithm>
#include <cerrno>
#include <memory>

#include "io/file_stream.hpp"
#include "io/files.hpp"

namespace knoll {

Status write_tiff(const std::filesystem::path& path, const Grid<float>& grid) {
  TIFFSetErrorHandler(nullptr);
  TIFFSetWarningHandler(nullptr);
  const auto failed = [&] { return file_failure("write", path, {errno != 0 ? errno : EIO, std::generic_category()}); };
  errno = 0;
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(TIFFOpen(path.string().c_str(), "wl"), TIFFClose);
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
  return sync_file(path);
}

}  // namespace knoll
