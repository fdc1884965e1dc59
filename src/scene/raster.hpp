#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <variant>

#include "scene/image.hpp"

namespace knoll {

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

/// The layout of a raw file, which has no header to describe it. Other formats ignore the hints.
struct RasterHints {
  std::uint32_t width = 0;  ///< 0 to work it out from the length of the file, like `rows`.
  std::uint32_t rows = 0;
  std::optional<SampleType> type = {};  ///< By default the file's extension tells.
  bool is_big_endian = false;

  auto operator<=>(const RasterHints&) const = default;
};

}  // namespace knoll
