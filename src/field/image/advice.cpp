#include "field/image/advice.hpp"

#include <algorithm>
#include <array>

#include "base/diagnostic.hpp"

namespace knoll::imagery {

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
  return std::ranges::none_of(std::array{".png", ".tif", ".tiff", ".hgt"},
                              [&](const char* extension) { return name.ends_with(extension); });
}

bool has_swapped_bytes(const Raster& raster) {
  const auto is_swapped = []<class Sample>(const Grid<Sample>& grid) {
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
  };
  return std::visit(is_swapped, raster.samples);
}

}  // namespace knoll::imagery
