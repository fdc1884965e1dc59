#include "field/image/advice.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/diagnostic.hpp"
#include "base/hash.hpp"
#include "base/limits.hpp"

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

/// The mean difference between samples that are `stride` apart, from a few thousand of them.
double jump_over(const Raster& raster, std::size_t stride) {
  return std::visit(
      [&](const auto& grid) {
        constexpr std::size_t tries = 4096;
        double sum = 0;
        for (std::size_t i = 0; i < tries; ++i) {
          const std::size_t first = Random{}.with(i).bits % (grid.values.size() - stride);
          sum += std::fabs(static_cast<double>(grid.values[first]) - grid.values[first + stride]);
        }
        return sum / tries;
      },
      raster.samples);
}

}  // namespace

bool has_color(const Raster& raster) {
  // Lossy formats tint a grey picture a little.
  const double tint = raster.is_metres ? 0 : std::ldexp(1.0, raster.bits - 6);
  const auto any_in = [&](const auto& grid) {
    for (std::size_t i = 0; grid.channels >= 3 && i < grid.values.size(); i += grid.channels) {
      if (raster.has_alpha && grid.values[i + grid.channels - 1] == 0) continue;
      const auto [low, high] = std::minmax({grid.values[i], grid.values[i + 1], grid.values[i + 2]});
      if (high - low > tint) return true;
    }
    return false;
  };
  return std::visit(any_in, raster.samples);
}

bool has_only_0_and_255(const Raster& raster) {
  const auto is_plain = [&](float number) {
    return number == 0 || number == 255 || number == raster.nodata || std::isnan(number);
  };
  return std::visit([&](const auto& grid) { return std::ranges::all_of(grid.values, is_plain); }, raster.samples);
}

std::optional<std::size_t> better_width(const Raster& raster) {
  const std::size_t count = raster.width() * raster.rows();
  constexpr std::size_t least_side = 16;
  if (raster.channels() > 1 || std::min(raster.width(), raster.rows()) < least_side) return std::nullopt;
  std::optional<std::size_t> best;
  double least_jump = jump_over(raster, raster.width()) / 3;
  for (std::size_t width = least_side; width <= std::min<std::size_t>(count / least_side, limits::samples_a_side);
       ++width) {
    if (count % width != 0) continue;
    // Near samples of one row are alike too, but only a true row's length is far better than half of it.
    const double jump = jump_over(raster, width);
    if (jump >= least_jump || 2 * jump > jump_over(raster, width / 2)) continue;
    least_jump = jump;
    best = width;
  }
  return best;
}

std::size_t interleaved_channels(const Raster& raster) {
  for (std::size_t channels = 2; channels <= 4 && raster.channels() == 1 && raster.width() * raster.rows() >= 256;
       ++channels) {
    if (raster.width() * raster.rows() % channels == 0 && 4 * jump_over(raster, channels) < jump_over(raster, 1))
      return channels;
  }
  return 1;
}

bool has_blank_corner(const Raster& raster) {
  const auto test = [](const auto& grid) {
    const std::array corners{grid.at(0, 0), grid.at(grid.width - 1, 0), grid.at(0, grid.rows - 1),
                             grid.at(grid.width - 1, grid.rows - 1)};
    return std::ranges::count(corners, 0) > 0 &&
           std::ranges::none_of(grid.values, [](auto height) { return height != 0 && height > -100 && height < 100; });
  };
  return raster.nodata != 0.0F && std::visit(test, raster.samples);
}

std::optional<float> lone_spike(const Raster& raster, const Range& extremes) {
  const auto find = [&](const auto& grid) -> std::optional<float> {
    for (std::size_t row = 1; row + 1 < grid.rows; ++row) {
      for (std::size_t column = 1; column + 1 < grid.width; ++column) {
        // A cliff of a hundred metres, or of many cells, on every side of one sample is no landform.
        const auto own = static_cast<float>(grid.at(column, row));
        const double least = std::max(100.0, 3 * raster.cell.value_or(DVec2(0)).x);
        if (!(std::fabs(own - static_cast<float>(grid.at(column - 1, row))) > least) || own < extremes.low ||
            own > extremes.high || own == raster.nodata)
          continue;
        std::array<float, 8> around{};
        for (std::size_t i = 0; i < around.size(); ++i) {
          const std::size_t place = i < 4 ? i : i + 1;
          around[i] = static_cast<float>(grid.at(column - 1 + place % 3, row - 1 + place / 3));
        }
        const auto is_ground = [&](float height) {
          return height >= extremes.low && height <= extremes.high && height != raster.nodata;
        };
        const auto [low, high] = std::ranges::minmax(around);
        if (std::ranges::all_of(around, is_ground) && std::max(own - high, low - own) > least + 5 * (high - low))
          return own;
      }
    }
    return std::nullopt;
  };
  return std::visit(find, raster.samples);
}

bool may_be_raw(std::string_view file) {
  const std::string name = lower_case(file);
  const bool has_extension = name.find('.', name.find_last_of("/\\") + 1) != std::string::npos;
  return !has_extension || std::ranges::any_of(std::array{".raw", ".r8", ".r16", ".r32", ".f32", ".bin", ".dat"},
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

}  // namespace knoll::imagery
