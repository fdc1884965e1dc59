#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "scene/image.hpp"

namespace knoll {

/// Where a grid lies in the coordinates of a map, which run east and north.
struct Georeference {
  std::string system = {};  ///< The coordinate system, as text that only a loader reads. Empty if it is not known.
  DVec2 origin{0};          ///< The middle of the first pixel.
  DVec2 across{1, 0};       ///< From one column to the next.
  DVec2 down{0, -1};        ///< From one row to the next.
  bool is_degrees = false;  ///< Whether the coordinates are longitude and latitude.
  double metres = 1;        ///< In one unit of coordinates that are lengths.

  [[nodiscard]] DVec2 to_map(const DVec2& pixel) const { return origin + across * pixel.x + down * pixel.y; }
  [[nodiscard]] DVec2 to_pixel(const DVec2& point) const {
    const DVec2 offset = point - origin;
    return DVec2(offset.x * down.y - offset.y * down.x, offset.y * across.x - offset.x * across.y) /
           (across.x * down.y - across.y * down.x);
  }
};

/// The numbers in an elevation file or a mask, north first, before a recipe gives them a meaning.
struct Raster {
  /// One to four channels, as in an Image. Wider types are held as floats.
  std::variant<Grid<std::uint8_t>, Grid<std::uint16_t>, Grid<std::int16_t>, Grid<float>> samples = {};
  /// How many bits of an unsigned sample are in use: white is 2^bits - 1.
  std::uint8_t bits = 8;
  /// Whether the numbers are heights as they stand, rather than shades from black to white.
  bool is_metres = false;
  /// The number that marks a void. Floats that are not finite always do.
  std::optional<float> nodata = {};
  /// Metres from one column to the next and from one row to the next, if the file says.
  std::optional<DVec2> cell = {};
  std::optional<Georeference> place = {};
  /// Metres in the unit of height that the file names, if it names one. The samples have already been converted.
  std::optional<double> height_unit = {};
  /// Whether the file says that its last channel is opacity.
  bool has_alpha = false;

  [[nodiscard]] std::size_t width() const {
    return std::visit([](const auto& grid) { return grid.width; }, samples);
  }
  [[nodiscard]] std::size_t rows() const {
    return std::visit([](const auto& grid) { return grid.rows; }, samples);
  }
  [[nodiscard]] std::size_t channels() const {
    return std::visit([](const auto& grid) { return grid.channels; }, samples);
  }
};

/// In the order of Raster::samples.
enum class SampleType : std::uint8_t { uint8, uint16, int16, float32 };

/// As RasterHints::system, it asks for longitude and latitude on the raster's own planet.
constexpr std::string_view own_degrees = "degrees";

/// How to read a file. The first four give the layout of a raw file, which has no header to describe it.
struct RasterHints {
  std::uint32_t width = 0;  ///< 0 to work it out from the length of the file, like `rows`.
  std::uint32_t rows = 0;
  std::optional<SampleType> type = {};  ///< By default the file's extension tells.
  bool is_big_endian = false;
  bool keeps_indices = false;  ///< Gives the positions in a palette, and not their colours.
  std::string system = {};     ///< Reprojects a map into another raster's Georeference::system.

  auto operator<=>(const RasterHints&) const = default;
};

}  // namespace knoll
