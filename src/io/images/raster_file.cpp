#include "io/images/raster_file.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "io/codecs/exr.hpp"
#include "io/codecs/png.hpp"
#include "io/codecs/raster_size.hpp"
#include "io/codecs/raw.hpp"
#include "io/files.hpp"
#include "io/gdal/reader.hpp"
#include "io/gdal/reprojection.hpp"

namespace knoll {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t start_bytes = 32;

template <class Sample>
Result<Raster> png_raster(std::string_view bytes, std::uint8_t bits) {
  return decode_png<Sample>(bytes).map([bits](Grid<Sample>&& grid) {
    // The decoder widens samples of under 8 bits by repeating their bits. Shifting restores the stored values.
    const unsigned repeats = 8 * sizeof(Sample) - bits;
    for (Sample& sample : grid.values) sample = static_cast<Sample>(sample >> repeats);
    const bool has_alpha = grid.channels % 2 == 0;
    return Raster{.samples = std::move(grid), .bits = bits, .has_alpha = has_alpha};
  });
}

Result<Raster> read_png(const fs::path& path, std::string_view start) {
  if (start.size() < start_bytes) return failure("the PNG is truncated within its header", "save or download it again");
  const auto byte = [&](std::size_t at) -> std::uint32_t { return static_cast<std::uint8_t>(start[at]); };
  const auto word = [&](std::size_t at) {
    return byte(at) << 24U | byte(at + 1) << 16U | byte(at + 2) << 8U | byte(at + 3);
  };
  if (start.substr(12, 4) != "IHDR")
    return failure("the PNG is damaged: it has no header", "save or download it again");
  const bool has_palette = byte(25) == 3;
  const auto bits = static_cast<std::uint8_t>(has_palette ? 8 : byte(24));
  return check_raster_size(word(16), word(20))
      .and_then([&] { return read_file(path, std::size_t{3} << 30U); })
      .and_then([bits](const std::string& bytes) {
        return bits == 16 ? png_raster<std::uint16_t>(bytes, bits) : png_raster<std::uint8_t>(bytes, bits);
      });
}

/// Gives a specific diagnostic for kinds of file that are often mistaken for elevation data.
Status refuse_lookalikes(std::string_view start) {
  if (start.starts_with("PK\x03\x04") || start.starts_with("\x1F\x8B\x08"))
    return failure("it is an archive", "unpack it first");
  if (start.starts_with("version https://git-lfs")) return failure("it is a Git LFS pointer", "run: git lfs pull");
  if (start.starts_with("CDF") || start.starts_with("\x89HDF"))
    return failure("it is a netCDF or HDF file, which Knoll does not read", "make a GeoTIFF of it with gdal_translate");
  if (start.starts_with("SQLite format"))
    return failure("it is a GeoPackage or MBTiles file, which Knoll does not read",
                   "make a GeoTIFF of it with gdal_translate");
  const std::string text = lower_case(start);
  if (text.starts_with("<html") || text.starts_with("<!doctype html"))
    return failure("it is a web page", "download the file itself");
  return {};
}

/// Whether a file beside a PNG may say where it lies. Other PNGs are read without the cost of loading GDAL.
bool has_side_file(const fs::path& png) {
  std::error_code ignored;
  return fs::exists(png.string() + ".aux.xml", ignored) ||
         std::ranges::any_of(std::array{".pgw", ".pngw", ".wld", ".PGW"}, [&](const char* extension) {
           return fs::exists(fs::path(png).replace_extension(extension), ignored);
         });
}

Result<Raster> read_as_stored(const fs::path& path, const RasterHints& hints) {
  const Result<std::string> start = read_start(path, start_bytes);
  if (!start) return failure(start);
  if (start->empty()) return failure("it is empty", "save or download it again");
  // Raw samples can happen to start with any signature, so a file is checked for lookalikes only after reading it has
  // failed.
  const auto explained = [&](Result<Raster> raster) {
    return raster ? std::move(raster) : refuse_lookalikes(*start).and_then([&] { return std::move(raster); });
  };
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".hgt") return explained(read_hgt(path));
  if (is_png(*start))
    return hints.keeps_indices || has_side_file(path) ? read_with_gdal(path, hints.keeps_indices)
                                                      : read_png(path, *start);
  if (is_raw_name(path)) return explained(read_raw(path, hints));
  if (start->starts_with("v/1\x01")) return read_exr(path);
  Result<Raster> raster = read_with_gdal(path, hints.keeps_indices);
  if (raster || has_raster_extension(path)) return explained(std::move(raster));
  if (hints.width > 0 || hints.rows > 0 || hints.type) return explained(read_raw(path, hints));
  raster.error().front().hint += R"(; or if it is bare samples, give their type, such as sample = "uint16")";
  return explained(std::move(raster));
}

}  // namespace

bool has_raster_extension(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return !extension.empty() &&
         (" " + std::string(raster_extensions) + " ").find(" " + extension.substr(1) + " ") != std::string::npos;
}

Result<Raster> read_raster(const fs::path& path, const RasterHints& hints) {
  return read_as_stored(path, hints).and_then([&](Raster&& raster) {
    return reprojected(std::move(raster), hints.system);
  });
}

std::vector<fs::path> files_of_raster(const fs::path& path) {
  const Result<std::string> start = read_start(path, start_bytes);
  const bool may_have_more = start && (is_png(*start) ? has_side_file(path) : !is_raw_name(path));
  std::vector<fs::path> files = may_have_more ? gdal_side_files(path) : std::vector<fs::path>();
  files.insert(files.begin(), path);
  return files;
}

}  // namespace knoll
