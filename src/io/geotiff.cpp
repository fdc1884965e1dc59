#include "io/geotiff.hpp"

#include <fmt/format.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <limits>
#include <memory>

#include "io/files.hpp"
#include "io/geotiff_tags.hpp"
#include "io/tiff_pixels.hpp"

namespace knoll {
namespace {

namespace fs = std::filesystem;

constexpr float void_sample = std::numeric_limits<float>::quiet_NaN();

int on_error(TIFF* /*file*/, void* fault, const char* /*module*/, const char* format, va_list arguments) {
  std::array<char, 512> text{};
  static_cast<void>(std::vsnprintf(text.data(), text.size(), format, arguments));
  if (auto& first = *static_cast<std::string*>(fault); first.empty()) first = text.data();
  return 1;
}

/// Treats two of libtiff's warnings as errors. In a truncated file it would otherwise skip a tag that is cut off, and
/// take missing blocks for sparse ones.
int on_warning(TIFF* file, void* fault, const char* module, const char* format, va_list arguments) {
  const std::string_view text = format;
  const bool is_loss =
      text.starts_with("IO error") || std::string_view(module != nullptr ? module : "") == "TIFFFetchStripThing";
  return is_loss ? on_error(file, fault, module, format, arguments) : 1;
}

tl::unexpected<Diagnostics> damaged(const std::string& fault) {
  return failure("the TIFF is truncated or damaged: " + (fault.empty() ? "its pixels cannot be decoded" : fault),
                 "save or download it again");
}

/// An open file, and what is known of its first image.
struct Source {
  TIFF* file;
  std::uint64_t length;
  TiffLayout layout;
  GeoTags tags;

  template <class Sample>
  Sample& place_in(Grid<Sample>& grid, std::size_t column, std::size_t row, std::size_t channel = 0) const {
    return grid.at(tags.is_east_first ? grid.width - 1 - column : column,
                   tags.is_south_first ? grid.rows - 1 - row : row, channel);
  }
};

template <class Sample, class Convert>
std::optional<Grid<Sample>> read_grid(const Source& source, const Convert& convert) {
  Grid<Sample> grid(source.layout.width, source.layout.rows, std::min<std::size_t>(source.layout.channels, 4));
  const auto take = [&](std::size_t column, std::size_t row, std::size_t channel, std::span<const double> numbers) {
    for (const double number : numbers) source.place_in(grid, column++, row, channel) = convert(number, channel);
  };
  if (!read_tiff_pixels(source.file, source.layout, grid.channels, source.tags.nodata.value_or(0), take)) return {};
  return grid;
}

template <class Sample>
std::optional<Raster> read_integers(const Source& source, bool is_metres) {
  const double low = std::numeric_limits<Sample>::lowest();
  const double high = std::is_signed_v<Sample> ? std::numeric_limits<Sample>::max() : (1U << source.layout.bits) - 1;
  const bool is_inverted = source.layout.photometric == PHOTOMETRIC_MINISWHITE && !is_metres;
  const auto convert = [=](double number, std::size_t channel) {
    const double held = number > low ? std::min(number, high) : low;
    return static_cast<Sample>(is_inverted && channel == 0 ? high - held : held);
  };
  std::optional<Grid<Sample>> grid = read_grid<Sample>(source, convert);
  if (!grid) return {};
  Raster raster{
      .samples = std::move(*grid), .bits = static_cast<std::uint8_t>(source.layout.bits), .is_metres = is_metres};
  if (const std::optional<double> nodata = source.tags.nodata; nodata && *nodata >= low && *nodata <= high) {
    raster.nodata = convert(*nodata, 0);
  }
  return raster;
}

float to_float(double number) {
  return std::fabs(number) <= std::numeric_limits<float>::max() ? static_cast<float>(number) : void_sample;
}

std::optional<Raster> read_floats(const Source& source) {
  const GeoTags& tags = source.tags;
  // The nodata tag is decimal text. It matches a 32-bit sample only after it has been rounded to a float too.
  const bool is_narrow = source.layout.format == SAMPLEFORMAT_IEEEFP && source.layout.bits <= 32;
  const double nodata = is_narrow ? to_float(tags.nodata.value_or(void_sample)) : tags.nodata.value_or(void_sample);
  std::optional<Grid<float>> grid = read_grid<float>(source, [&](double number, std::size_t channel) {
    if (number == nodata || number == tags.nodata) return void_sample;
    return to_float(channel == 0 ? tags.offset + tags.scale * number : number);
  });
  if (!grid) return {};
  return Raster{.samples = std::move(*grid), .bits = 32, .is_metres = true};
}

std::optional<Raster> read_palette(const Source& source) {
  std::array<const std::uint16_t*, 3> colors{};
  const std::optional<Raster> indices = read_integers<std::uint8_t>(source, false);
  if (!indices || TIFFGetField(source.file, TIFFTAG_COLORMAP, colors.data(), &colors[1], &colors[2]) == 0) return {};
  const auto& grid = std::get<Image>(indices->samples);
  Image image(grid.width, grid.rows, 3);
  for (std::size_t i = 0; i < image.values.size(); ++i) {
    image.values[i] = static_cast<std::uint8_t>(colors[i % 3][grid.values[i / 3 * grid.channels]] >> 8U);
  }
  return Raster{.samples = std::move(image)};
}

bool has_alpha(const Source& source) {
  std::uint16_t count = 0;
  const std::uint16_t* kinds = nullptr;
  return source.layout.channels == 2 && TIFFGetField(source.file, TIFFTAG_EXTRASAMPLES, &count, &kinds) != 0 &&
         count == 1 && kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

/// Moves libtiff to the directory that holds the transparency mask of the first image. False if there is none.
bool find_mask(TIFF* file) {
  while (TIFFReadDirectory(file) != 0) {
    std::uint32_t kind = 0;
    if (TIFFGetField(file, TIFFTAG_SUBFILETYPE, &kind) != 0 && kind == FILETYPE_MASK) return true;
  }
  return false;
}

/// Sets the heights that an alpha band or a mask hides to NaN. False if the mask is damaged.
bool apply_masks(const Source& source, Raster& raster) {
  const bool is_alpha = has_alpha(source);
  if (!is_alpha && !find_mask(source.file)) return true;
  Grid<float> heights(raster.width(), raster.rows());
  std::visit(
      [&](const auto& grid) {
        for (std::size_t i = 0; i < heights.values.size(); ++i) {
          const bool is_hidden = is_alpha && grid.values[2 * i + 1] == 0;
          heights.values[i] = is_hidden ? void_sample : static_cast<float>(grid.values[i * grid.channels]);
        }
      },
      raster.samples);
  if (!is_alpha) {
    const Result<TiffLayout> mask = tiff_layout(source.file, source.length);
    const auto take = [&](std::size_t column, std::size_t row, std::size_t, std::span<const double> numbers) {
      for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i] == 0) source.place_in(heights, column + i, row) = void_sample;
      }
    };
    if (!mask || mask->width != heights.width || mask->rows != heights.rows) return false;
    if (!read_tiff_pixels(source.file, *mask, 1, 0, take)) return false;
  }
  raster.samples = std::move(heights);
  raster.bits = 32;
  return true;
}

std::optional<Raster> read_samples(const Source& source) {
  const TiffLayout& layout = source.layout;
  const bool is_scaled = source.tags.scale != 1 || source.tags.offset != 0;
  if (layout.format == SAMPLEFORMAT_IEEEFP || layout.bits > 16 || is_scaled) return read_floats(source);
  if (layout.format == SAMPLEFORMAT_INT) return read_integers<std::int16_t>(source, true);
  if (layout.bits > 8) return read_integers<std::uint16_t>(source, source.tags.is_georeferenced);
  return layout.photometric == PHOTOMETRIC_PALETTE ? read_palette(source) : read_integers<std::uint8_t>(source, false);
}

}  // namespace

Result<Raster> read_tiff(const fs::path& path) {
  std::error_code error;
  const std::uint64_t length = fs::file_size(path, error);
  if (error) return file_failure("read", path, error);
  std::string fault;
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, &fault);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, &fault);
  // Mode "m" turns off memory mapping, with which Knoll would crash if another program shortened the file.
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(TIFFOpenExt(path.string().c_str(), "rm", options.get()),
                                                         TIFFClose);
  if (const std::string name = path.string() + ": "; fault.starts_with(name)) fault.erase(0, name.size());
  if (!file) return damaged(fault);
  const Result<TiffLayout> layout = tiff_layout(file.get(), length);
  if (!layout) return failure(layout);
  if (fault.starts_with("IO error") || fault.starts_with("Incorrect count")) return damaged(fault);

  fault.clear();
  const Source source{file.get(), length, *layout, read_geo_tags(file.get(), layout->width, layout->rows)};
  std::optional<Raster> raster = read_samples(source);
  if (!raster || (raster->is_metres && !apply_masks(source, *raster))) return damaged(fault);
  raster->cell = source.tags.cell;
  return std::move(*raster);
}

}  // namespace knoll
