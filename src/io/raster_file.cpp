#include "io/raster_file.hpp"

#include <array>

#include "io/exr.hpp"
#include "io/files.hpp"
#include "io/geotiff.hpp"
#include "io/png.hpp"
#include "io/raster_size.hpp"
#include "io/raw.hpp"

namespace knoll {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr std::size_t start_bytes = 32;

template <class Sample>
Result<Raster> png_raster(std::string_view bytes, std::uint8_t bits) {
  return decode_png<Sample>(bytes).map([bits](Grid<Sample>&& grid) {
    // The decoder widens samples of under 8 bits by repeating their bits. Shifting restores the stored values.
    const unsigned repeats = 8 * sizeof(Sample) - bits;
    for (Sample& sample : grid.values) sample = static_cast<Sample>(sample >> repeats);
    return Raster{.samples = std::move(grid), .bits = bits};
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
  if (start.starts_with("\xFF\xD8\xFF"))
    return failure("it is a JPEG", "save it as a PNG, with 16 bits if it holds heights");
  return {};
}

}  // namespace

Result<Raster> read_raster(const fs::path& path, const RasterHints& hints) {
  const Result<std::string> start = read_start(path, start_bytes);
  if (!start) return failure(start);
  if (start->empty()) return failure("it is empty", "save or download it again");
  // Raw samples can happen to start with any signature, so a headerless file is checked for lookalikes only after
  // reading it has failed.
  const auto read_headerless = [&](Result<Raster> raster) {
    return raster ? std::move(raster) : refuse_lookalikes(*start).and_then([&] { return std::move(raster); });
  };
  if (lower_case(path.extension().string()) == ".hgt") return read_headerless(read_hgt(path));
  if (is_png(*start)) return read_png(path, *start);
  if (is_raw_name(path)) return read_headerless(read_raw(path, hints));
  if (start->starts_with("v/1\x01")) return read_exr(path);
  for (const std::string_view signature : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (start->starts_with(signature)) return read_tiff(path);
  }
  if (hints.width > 0 || hints.rows > 0 || hints.type) return read_headerless(read_raw(path, hints));
  return read_headerless(failure("it is not a PNG, TIFF or EXR file, nor named .raw, .r8, .r16, .r32 or .hgt",
                                 R"(if it is bare samples, give their type, such as sample = "uint16")"));
}

}  // namespace knoll
