#include "field/image/advice.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/diagnostic.hpp"

namespace knoll::imagery {
namespace {

template <class Sample>
bool is_swapped(const Grid<Sample>& grid) {
  std::int64_t jumps = 0;
  std::int64_t swapped_jumps = 0;
  if constexpr (sizeof(Sample) == 2) {
    const auto swapped = [](Sample sample) {
      const unsigned bits = static_cast<std::uint16_t>(sample);
      return static_cast<Sample>(bits << 8U | bits >> 8U);
    };
    for (std::size_t i = 1; i < grid.values.size(); ++i) {
      jumps += std::abs(grid.values[i] - grid.values[i - 1]);
      swapped_jumps += std::abs(swapped(grid.values[i]) - swapped(grid.values[i - 1]));
    }
  }
  constexpr std::int64_t wild = 1000;
  return jumps > wild * static_cast<std::int64_t>(grid.values.size()) && swapped_jumps * 8 < jumps;
}

bool is_swapped(const Grid<float>& grid) {
  const auto is_absurd = [](std::uint32_t bits) {
    const float size = std::fabs(std::bit_cast<float>(bits));
    return bits != 0 && (std::isnan(size) || size < 1e-12F || size > 1e9F);
  };
  std::size_t absurd = 0;
  std::size_t swapped_absurd = 0;
  for (const float value : grid.values) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    absurd += is_absurd(bits) ? 1 : 0;
    swapped_absurd += is_absurd(bits << 24U | (bits & 0xFF00U) << 8U | (bits >> 8U & 0xFF00U) | bits >> 24U) ? 1 : 0;
  }
  return 8 * absurd > grid.values.size() && 8 * swapped_absurd < absurd;
}

}  // namespace

bool has_color(const Raster& raster) {
  const auto any_in = [](const auto& grid) {
    for (std::size_t i = 0; grid.channels >= 3 && i < grid.values.size(); i += grid.channels) {
      if (grid.values[i] != grid.values[i + 1] || grid.values[i] != grid.values[i + 2]) return true;
    }
    return false;
  };
  return std::visit(any_in, raster.samples);
}

bool may_be_raw(std::string_view file) {
  const std::string name = lower_case(file);
  return std::ranges::none_of(std::array{".png", ".tif", ".tiff", ".exr", ".hgt"},
                              [&](const char* extension) { return name.ends_with(extension); });
}

bool is_renamed_tile(std::string_view file) {
  const std::string name = lower_case(file.substr(file.find_last_of("/\\") + 1));
  if (!name.ends_with(".hgt")) return false;
  return (name[0] != 'n' && name[0] != 's') || name.find_first_not_of("0123456789", 1) != 3 ||
         (name[3] != 'e' && name[3] != 'w');
}

bool has_swapped_bytes(const Raster& raster) {
  return std::visit([](const auto& grid) { return is_swapped(grid); }, raster.samples);
}

bool is_usual_for_voids(double number) {
  constexpr std::array usual{-9999.0, -32767.0, -32768.0, -99'999.0, -999'999.0};
  return std::ranges::find(usual, number) != usual.end();
}

}  // namespace knoll::imagery
