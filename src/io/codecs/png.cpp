#include "io/codecs/png.hpp"

#include <fmt/format.h>
#include <png.h>
#include <zlib.h>

#include <array>
#include <cstring>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "io/codecs/raster_size.hpp"

namespace knoll {
namespace {

/// libpng reports errors by longjmp. `steps` may therefore own nothing that has a destructor.
template <class Steps>
bool guarded(png_structp png, const Steps& steps) {
  if (setjmp(png_jmpbuf(png)) != 0) return false;
  steps();
  return true;
}

void on_error(png_structp png, png_const_charp message) {
  *static_cast<std::string*>(png_get_error_ptr(png)) = message;
  png_longjmp(png, 1);
}

void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

struct Session {
  explicit Session(bool reading)
      : is_reading(reading),
        png((reading ? png_create_read_struct : png_create_write_struct)(PNG_LIBPNG_VER_STRING, &fault, on_error,
                                                                         on_warning)),
        info(png_create_info_struct(png)) {
    if (info == nullptr) throw std::bad_alloc();
  }
  ~Session() { is_reading ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  bool is_reading;
  std::string fault;
  png_structp png;
  png_infop info;
};

void read_bytes(png_structp png, png_bytep out, std::size_t count) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > rest.size()) png_error(png, "it is truncated, and ends too early");
  std::memcpy(out, rest.data(), count);
  rest.remove_prefix(count);
}

void write_bytes(png_structp png, png_bytep bytes, std::size_t count) {
  bool stored = true;
  try {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(bytes), count);
  } catch (const std::bad_alloc&) {
    stored = false;
  }
  if (!stored) png_error(png, "out of memory");
}

}  // namespace

template <class Sample>
Result<Grid<Sample>> decode_png(std::string_view bytes) {
  if (!bytes.starts_with("\x89PNG")) {
    return failure(bytes.starts_with("\xFF\xD8") ? "it is a JPEG, not a PNG" : "it is not a PNG file",
                   "save it as a PNG");
  }
  const std::size_t file_size = bytes.size();
  Session session(true);
  png_structp png = session.png;
  const auto damaged = [&] { return failure("the PNG is damaged: " + session.fault, "save or download it again"); };
  png_set_read_fn(png, &bytes, read_bytes);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  if (!guarded(png, [&] { png_read_info(png, session.info); })) return damaged();

  const std::size_t width = png_get_image_width(png, session.info);
  const std::size_t rows = png_get_image_height(png, session.info);
  if (const Status size = check_raster_size(width, rows); !size) return failure(size);
  constexpr std::size_t best_compression = 1100;  // Deflate cannot pass 1,032 to 1.
  if (png_get_rowbytes(png, session.info) * rows > file_size * best_compression) {
    session.fault = fmt::format("it is too short for the {} x {} pixels that it claims", width, rows);
    return damaged();
  }
  int passes = 1;
  const bool prepared = guarded(png, [&] {
    png_set_expand(png);
    sizeof(Sample) == 1 ? png_set_scale_16(png) : png_set_expand_16(png);
    png_set_swap(png);
    passes = png_set_interlace_handling(png);
    png_read_update_info(png, session.info);
  });
  if (!prepared) return damaged();

  Grid<Sample> image(width, rows, png_get_channels(png, session.info));
  const bool read = guarded(png, [&] {
    for (std::size_t i = 0; i < rows * static_cast<std::size_t>(passes); ++i) {
      png_read_row(png, reinterpret_cast<png_bytep>(&image.at(0, i % rows)), nullptr);
    }
  });
  if (!read) return damaged();
  return image;
}

namespace {

template <class Sample>
Result<std::string> encode(const Grid<Sample>& image, const std::vector<png_color>& palette) {
  KNOLL_ASSERT(image.channels >= 1 && image.channels <= 4);
  constexpr std::array color_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                   PNG_COLOR_TYPE_RGBA};
  std::string bytes;
  Session session(false);
  png_structp png = session.png;
  const bool written = guarded(png, [&] {
    png_set_write_fn(png, &bytes, write_bytes, [](png_structp) {});
    png_set_IHDR(png, session.info, static_cast<png_uint_32>(image.width), static_cast<png_uint_32>(image.rows),
                 8 * sizeof(Sample), palette.empty() ? color_types[image.channels - 1] : PNG_COLOR_TYPE_PALETTE,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (!palette.empty()) png_set_PLTE(png, session.info, palette.data(), static_cast<int>(palette.size()));
    // Terrain seldom repeats itself, so a search for matches or for the best filter takes long and gains little.
    png_set_compression_strategy(png, Z_RLE);
    if (palette.empty()) png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
    png_write_info(png, session.info);
    png_set_swap(png);
    for (std::size_t row = 0; row < image.rows; ++row)
      png_write_row(png, reinterpret_cast<png_const_bytep>(&image.at(0, row)));
    png_write_end(png, nullptr);
  });
  if (!written) return failure("cannot encode a PNG: " + session.fault);
  return bytes;
}

}  // namespace

template <class Sample>
Result<std::string> encode_png(const Grid<Sample>& image) {
  return encode(image, {});
}

Result<std::string> encode_indexed_png(const Grid<std::uint8_t>& indices, std::span<const Color> palette) {
  KNOLL_ASSERT(indices.channels == 1 && !palette.empty());
  const auto byte = [](double share) { return to_byte(static_cast<float>(share)); };
  std::vector<png_color> colors;
  colors.reserve(palette.size());
  for (const Color& color : palette) colors.push_back({byte(color.red), byte(color.green), byte(color.blue)});
  return encode(indices, colors);
}

template Result<Grid<std::uint8_t>> decode_png(std::string_view);
template Result<Grid<std::uint16_t>> decode_png(std::string_view);
template Result<std::string> encode_png(const Grid<std::uint8_t>&);
template Result<std::string> encode_png(const Grid<std::uint16_t>&);

}  // namespace knoll
