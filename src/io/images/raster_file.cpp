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

/// A kind of file that is often mistaken for a map or a picture.
struct Lookalike {
  std::string_view start;  ///< In lower case.
  std::string_view noun;
  std::string_view advice;
};

constexpr std::string_view through_gdal = "make a GeoTIFF of it with gdal_translate";
constexpr std::string_view as_png = "save it as a PNG";
constexpr std::array<Lookalike, 15> lookalikes{{
    {"pk\x03\x04", "an archive", "unpack it first"},
    {"\x1F\x8B\x08", "an archive", "unpack it first"},
    {"7z\xBC\xAF", "an archive", "unpack it first"},
    {"version https://git-lfs", "a Git LFS pointer", "run: git lfs pull"},
    {"<html", "a web page", "download the file itself"},
    {"<!doctype html", "a web page", "download the file itself"},
    {"cdf", "a netCDF file with no grid that GDAL can read", through_gdal},
    {"\x89hdf", "an HDF file with no grid that GDAL can read", through_gdal},
    {"sqlite format", "an MBTiles file, or a GeoPackage with no raster",
     "make a GeoTIFF of it with gdal_translate or gdal_rasterize"},
    {"lasf", "a point cloud", "make a GeoTIFF of its ground with PDAL or QGIS"},
    {std::string_view("\0\0\x27\x0A", 4), "a shapefile", "make a GeoTIFF of it with gdal_rasterize"},
    {"8bps", "a Photoshop document", as_png},
    {"dds ", "a DDS texture", as_png},
    {"\xABktx", "a KTX texture", as_png},
    {"#?radiance", "a Radiance picture", "save it as an EXR"},
}};

Status refuse_lookalikes(std::string_view start) {
  const auto is_same = [](char own, char lower) {
    return own == lower || (own >= 'A' && own <= 'Z' && own - 'A' + 'a' == lower);
  };
  for (const Lookalike& kind : lookalikes) {
    if (std::ranges::equal(start.substr(0, kind.start.size()), kind.start, is_same))
      return failure("it is " + std::string(kind.noun), std::string(kind.advice));
  }
  return {};
}

/// The variable in a path such as "ocean.nc:depth", which is then left with the file alone. The folder of an ArcInfo
/// grid becomes its header.
std::string resolve(fs::path& path) {
  std::error_code ignored;
  if (fs::exists(path / "hdr.adf", ignored)) path /= "hdr.adf";
  const std::string whole = path.string();
  const std::size_t colon = whole.rfind(':');
  if (colon == std::string::npos || fs::exists(path, ignored) || !fs::is_regular_file(whole.substr(0, colon), ignored))
    return {};
  path = whole.substr(0, colon);
  return whole.substr(colon + 1);
}

/// Whether a header beside a file of bare samples describes them, as ENVI writes one.
bool has_header_file(const fs::path& raw) {
  std::error_code ignored;
  return fs::exists(raw.string() + ".hdr", ignored) || fs::exists(fs::path(raw).replace_extension(".hdr"), ignored);
}

/// Whether a file beside a PNG may say where it lies. Other PNGs are read without the cost of loading GDAL.
bool has_side_file(const fs::path& png) {
  std::error_code ignored;
  return fs::exists(png.string() + ".aux.xml", ignored) ||
         std::ranges::any_of(std::array{".pgw", ".pngw", ".wld", ".PGW"}, [&](const char* extension) {
           return fs::exists(fs::path(png).replace_extension(extension), ignored);
         });
}

Result<Raster> read_as_stored(fs::path path, const RasterHints& hints) {
  const std::string variable = resolve(path);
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
    return hints.keeps_indices || has_side_file(path) ? read_with_gdal(path, variable, hints.keeps_indices)
                                                      : read_png(path, *start);
  const bool is_told_raw = hints.width > 0 || hints.rows > 0 || hints.type;
  if (is_raw_name(path) && (is_told_raw || !has_header_file(path) || !is_known_to_gdal(path)))
    return explained(read_raw(path, hints));
  if (start->starts_with("v/1\x01")) return read_exr(path);
  Result<Raster> raster = read_with_gdal(path, variable, hints.keeps_indices);
  if (raster) return raster;
  if (is_told_raw && !has_raster_extension(path)) return explained(read_raw(path, hints));
  if (is_known_to_gdal(path)) return raster;
  if (!has_raster_extension(path))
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

fs::path file_of_raster(fs::path path) {
  resolve(path);
  return path;
}

std::vector<fs::path> files_of_raster(const fs::path& named) {
  const fs::path path = file_of_raster(named);
  const Result<std::string> start = read_start(path, start_bytes);
  const bool may_have_more =
      start && (is_png(*start) ? has_side_file(path) : !is_raw_name(path) || has_header_file(path));
  std::vector<fs::path> files = may_have_more ? gdal_side_files(path) : std::vector<fs::path>();
  files.insert(files.begin(), path);
  return files;
}

}  // namespace knoll
