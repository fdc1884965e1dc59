#include "field/image/decoded_raster.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "field/image/poles.hpp"
#include "field/image/sea.hpp"
#include "field/image/steps.hpp"
#include "field/image/voids.hpp"
#include "scene/void_markers.hpp"

namespace knoll::imagery {
namespace {

tl::unexpected<Diagnostics> fault_in(std::string key, std::string message, std::string hint) {
  return tl::unexpected(
      Diagnostics{{.message = std::move(message), .hint = std::move(hint), .path = {{std::move(key)}}}});
}

Status check(const Raster& raster, const DecodeSettings& decoding) {
  const std::size_t count = std::visit([](const auto& grid) { return grid.values.size(); }, raster.samples);
  const auto is_within = [](std::size_t number, std::size_t most) { return number >= 1 && number <= most; };
  if (!is_within(raster.width(), limits::samples_a_side) || !is_within(raster.rows(), limits::samples_a_side) ||
      !is_within(raster.channels(), 4) || !is_within(raster.bits, 32) ||
      count != raster.width() * raster.rows() * raster.channels()) {
    return fault_in("file", "the loader gave a raster of an impossible size", "");
  }
  if (decoding.encoding && decoding.channel) {
    return fault_in("channel", "an encoding uses all three colours", "remove 'channel' or 'encoding'");
  }
  if (decoding.encoding && (raster.channels() < 3 || !std::holds_alternative<Image>(raster.samples))) {
    return fault_in("encoding", "an encoding needs 8-bit red, green and blue, which it does not have",
                    "remove 'encoding', and give 'range' if the file is grey");
  }
  if (decoding.channel == Channel::alpha && raster.channels() % 2 == 1) {
    return fault_in("channel", "it has no alpha channel", "choose another channel");
  }
  return {};
}

double decode(HeightEncoding encoding, double red, double green, double blue) {
  const double code = red * 65536 + green * 256 + blue;
  return encoding == HeightEncoding::terrarium ? code / 256 - 32768 : (code - 100'000) / 10;
}

template <class Sample>
double number_of(const Sample* pixel, std::size_t channels, Channel channel) {
  if (channel == Channel::alpha) return pixel[channels - 1];
  if (channels < 3) return pixel[0];
  if (channel != Channel::grey) return pixel[static_cast<std::size_t>(channel) - 1];
  // The weights of Rec. 709, in whole numbers so that a grey keeps its value.
  return (2126.0 * pixel[0] + 7152.0 * pixel[1] + 722.0 * pixel[2]) / 10'000;
}

/// One number for each pixel, and NaN for a void.
template <class Sample>
Grid<float> numbers_of(const Grid<Sample>& pixels, const Raster& raster, const DecodeSettings& decoding) {
  const Channel channel = decoding.channel.value_or(raster.is_metres ? Channel::red : Channel::grey);
  const float marked = channel == Channel::alpha ? unknown : raster.nodata.value_or(unknown);
  const auto named = static_cast<float>(decoding.nodata.value_or(unknown));
  // The recipe may give its marker as the file has it, before the loader made metres of it.
  const auto converted = static_cast<float>(decoding.nodata.value_or(unknown) * raster.height_unit.value_or(1));
  // The lowest 16-bit number is a void by custom, whether or not the file says so.
  const float customary = std::is_same_v<Sample, std::int16_t> ? -32768 : unknown;
  Grid<float> numbers(pixels.width, pixels.rows);
  for (std::size_t row = 0; row < pixels.rows; ++row) {
    const Sample* pixel = &pixels.at(0, decoding.is_south_first ? pixels.rows - 1 - row : row);
    for (std::size_t column = 0; column < pixels.width; ++column, pixel += pixels.channels) {
      const auto number =
          static_cast<float>(decoding.encoding ? decode(*decoding.encoding, pixel[0], pixel[1], pixel[2])
                                               : number_of(pixel, pixels.channels, channel));
      const bool is_missing = decoding.encoding ? pixels.channels == 4 && pixel[3] == 0 : number == marked;
      const bool is_void = is_missing || number == named || number == converted || number == customary ||
                           !(std::fabs(number) <= limits::field_value);
      numbers.at(column, row) = is_void ? unknown : number + 0.0F;
    }
  }
  return numbers;
}

/// Transparent heights are voids. A mask fades with its opacity, and paint of one shade, even black, is all "here".
template <class Sample>
void apply_alpha(const Grid<Sample>& pixels, const Raster& raster, const DecodeSettings& decoding,
                 Grid<float>& numbers) {
  const auto white = static_cast<float>(black_to_white_range(raster, {0, 1}).high);
  const auto opacity = [&](std::size_t i) {
    const std::size_t row = i / pixels.width;
    return static_cast<float>(pixels.at(i % pixels.width, decoding.is_south_first ? pixels.rows - 1 - row : row,
                                        pixels.channels - 1)) /
           white;
  };
  float least = 1;
  float most = 0;
  for (std::size_t i = 0; i < numbers.values.size(); ++i) {
    least = std::min(least, opacity(i));
    most = std::max(most, opacity(i));
  }
  if (least == 1 || (most == 0 && !decoding.is_mask)) return;
  // The colour of nearly clear pixels is mostly rounding.
  Range shades{white, 0};
  for (std::size_t i = 0; i < numbers.values.size(); ++i) {
    if (2 * opacity(i) > most)
      shades = {std::min<double>(shades.low, numbers.values[i]), std::max<double>(shades.high, numbers.values[i])};
  }
  const bool is_one_paint = least == 0 && shades.width() < white / 32;
  for (std::size_t i = 0; i < numbers.values.size(); ++i) {
    float& number = numbers.values[i];
    if (decoding.is_mask) number = (is_one_paint ? white : number) * opacity(i);
    if (opacity(i) == 0) number = unknown;
  }
}

/// A GIS burns shapes into a mask with any one number, and leaves the rest void.
void whiten_burnt_shapes(Grid<float>& numbers, const Raster& raster) {
  const Range burnt = extremes_of(numbers);
  if (burnt.width() == 0 && burnt.low > 0)
    std::ranges::replace(numbers.values, static_cast<float>(burnt.low),
                         static_cast<float>(black_to_white_range(raster, burnt).high));
}

/// What the voids become, if not a smooth surface.
std::optional<double> fill_for(const Grid<float>& numbers, const Raster& raster, const DecodeSettings& decoding) {
  if (decoding.fill || !decoding.is_mask || decoding.encoding) return decoding.fill;
  // A named field may hold real heights, whose voids are holes to be closed.
  const Range extremes = extremes_of(numbers);
  return !raster.is_metres || is_unit_range(extremes) || extremes.width() <= 0 ? std::optional(0.0) : std::nullopt;
}

/// Detects the quantisation step of the numbers. Returns 0 if they are not quantised.
double step_of(const Grid<float>& numbers, const Raster& raster, const DecodeSettings& decoding) {
  const auto are_multiples_of = [&](double step) {
    return std::ranges::all_of(numbers.values, [step](float number) {
      return std::isnan(number) || static_cast<double>(static_cast<std::int64_t>(number / step)) * step == number;
    });
  };
  if (decoding.encoding || std::holds_alternative<Grid<float>>(raster.samples)) {
    if (are_multiples_of(1)) return 1;
    return !decoding.encoding ? 0 : decoding.encoding == HeightEncoding::terrarium ? 1.0 / 256 : 0.1;
  }
  // 8-bit data that was saved as 16-bit has been multiplied by 257 or 256.
  for (const double step : {257, 256}) {
    if (raster.bits == 16 && !raster.is_metres && are_multiples_of(step)) return step;
  }
  return 1;
}

}  // namespace

Range black_to_white_range(const Raster& raster, const Range& extremes) {
  if (std::holds_alternative<Image>(raster.samples) || std::holds_alternative<Grid<std::uint16_t>>(raster.samples)) {
    return {0, static_cast<double>((std::uint64_t{1} << raster.bits) - 1)};
  }
  if (is_unit_range(extremes)) return {0, 1};
  return {extremes.low, extremes.width() > 0 ? extremes.high : extremes.low + 1};
}

Result<std::shared_ptr<const DecodedRaster>> decode_raster(const Raster& raster, const DecodeSettings& decoding) {
  if (const Status checked = check(raster, decoding); !checked) return failure(checked);
  Grid<float> numbers =
      std::visit([&](const auto& pixels) { return numbers_of(pixels, raster, decoding); }, raster.samples);
  if (decoding.only_class) {
    for (float& number : numbers.values) number = number == static_cast<float>(*decoding.only_class) ? 1 : 0;
  } else if (raster.has_alpha && raster.channels() > 1 && !decoding.channel && !decoding.encoding) {
    std::visit([&](const auto& pixels) { apply_alpha(pixels, raster, decoding, numbers); }, raster.samples);
  }
  if (raster.is_metres) void_markers(numbers);
  if (decoding.is_mask && raster.nodata && !raster.is_metres && !decoding.only_class && !decoding.encoding &&
      !decoding.fill && std::ranges::any_of(numbers.values, [](float number) { return std::isnan(number); }))
    whiten_burnt_shapes(numbers, raster);
  const double step = step_of(numbers, raster, decoding);
  std::optional<Range> shades;
  if (const std::optional<OmittedSea>& sea = decoding.sea; sea && !decoding.fill) {
    // The floor that is added must not move black and white.
    shades = sea->is_stretched ? black_to_white_range(raster, extremes_of(numbers)) : Range{0, 1};
    const double metres = (sea->high - sea->low) / shades->width();
    deepen_sea(numbers, static_cast<float>(shades->low + (sea->level - sea->low) / metres), static_cast<float>(metres));
  }
  if (const std::optional<double> fill = fill_for(numbers, raster, decoding)) {
    std::ranges::replace_if(numbers.values, [](float number) { return std::isnan(number); }, static_cast<float>(*fill));
  }
  const Range extremes = extremes_of(numbers);
  if (extremes.width() < 0) return fault_in("file", "every pixel of it is a void", "check 'nodata', or give 'fill'");
  if (std::ranges::any_of(numbers.values, [](float number) { return std::isnan(number); })) fill_voids(numbers);
  if (decoding.smooths_steps && step > 0) numbers = without_steps(numbers, static_cast<float>(step));
  if (decoding.edges == Edges::globe) fit_to_globe(numbers);
  return std::make_shared<const DecodedRaster>(DecodedRaster{
      Spline(numbers, decoding.edges), extremes, shades.value_or(black_to_white_range(raster, extremes)), step});
}

}  // namespace knoll::imagery
