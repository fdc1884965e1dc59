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

/// How a raster's pixels become one number each.
struct Reading {
  std::optional<Channel> channel = {};
  std::optional<HeightEncoding> encoding = {};
  std::optional<double> nodata = {};
  std::optional<double> fill = {};  ///< What voids become; by default a smooth surface.
  bool smooths_steps = false;
  bool is_south_first = false;
  Edges edges = Edges::extend;

  auto operator<=>(const Reading&) const = default;
};

/// A raster that is ready to be sampled, in its own numbers, or in metres if it was encoded.
struct Relief {
  Spline spline;
  Range extremes;
  /// What its numbers were rounded to multiples of; 0 if they were not.
  double step = 0;
};

/// The numbers that stand for black and white.
Range shades_of(const Raster& raster, const Range& extremes);

/// A fault's path is the key of the parameter that it is about.
Result<std::shared_ptr<const Relief>> make_relief(const Raster& raster, const Reading& reading);

/// Those made so far, so that any number of stamps of one image share its memory.
using Reliefs = std::map<std::pair<std::shared_ptr<const Raster>, Reading>, Result<std::shared_ptr<const Relief>>>;

}  // namespace knoll::imagery
