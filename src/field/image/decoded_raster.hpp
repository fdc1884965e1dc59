#pragma once

#include <map>
#include <memory>
#include <optional>

#include "base/diagnostic.hpp"
#include "base/values.hpp"
#include "field/image/spline.hpp"
#include "scene/raster.hpp"

namespace knoll::imagery {

enum class Channel : std::uint8_t { grey, red, green, blue, alpha };
enum class HeightEncoding : std::uint8_t { terrarium, terrain_rgb };

/// The sea of a world whose map may have measured only the land.
struct OmittedSea {
  double level = 0;
  /// The metres at black and at white if `is_stretched`, and otherwise at the numbers 0 and 1.
  double low = 0;
  double high = 1;
  bool is_stretched = false;

  auto operator<=>(const OmittedSea&) const = default;
};

/// How a raster's pixels become one number each.
struct DecodeSettings {
  std::optional<Channel> channel = {};
  std::optional<HeightEncoding> encoding = {};
  std::optional<double> nodata = {};
  std::optional<double> fill = {};        ///< What voids become; by default a smooth surface.
  std::optional<double> only_class = {};  ///< Pixels with this number become 1, and all others 0.
  std::optional<OmittedSea> sea = {};
  bool is_mask = false;  ///< Whether the numbers say where something is, so that a void means "not here".
  bool smooths_steps = false;
  bool is_south_first = false;
  Edges edges = Edges::extend;

  auto operator<=>(const DecodeSettings&) const = default;
};

/// A raster with one number for each pixel and no voids, ready to be sampled. The numbers are the file's own, or metres
/// if it has a HeightEncoding.
struct DecodedRaster {
  Spline spline;
  Range extremes;
  Range shades;  ///< The numbers that stand for black and white.
  /// The quantisation step of the numbers, or 0 if they are not quantised.
  double step = 0;
};

/// Whether floats with these extremes were meant to run from 0 to 1. Filters leave them a little outside.
inline bool is_unit_range(const Range& extremes) { return extremes.low >= -0.1 && extremes.high <= 1.1; }

/// The numbers that stand for black and white.
Range black_to_white_range(const Raster& raster, const Range& extremes);

/// Decodes the pixels, fills the voids and fits a spline. On failure, the diagnostic's path holds only the key of the
/// layer's parameter that is at fault.
Result<std::shared_ptr<const DecodedRaster>> decode_raster(const Raster& raster, const DecodeSettings& decoding);

/// A cache of the results of `decode_raster`, so that any number of stamps of one image share its memory.
using DecodedRasters =
    std::map<std::pair<std::shared_ptr<const Raster>, DecodeSettings>, Result<std::shared_ptr<const DecodedRaster>>>;

}  // namespace knoll::imagery
