#include "field/image/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "field/image/advice.hpp"
#include "field/whole_map.hpp"

namespace knoll::imagery {
namespace {

/// Warns if the file seems to be read with the wrong byte order, shape or encoding. Returns whether it warned.
bool warn_of_misreading(const ImageLayer& layer, const Raster& raster, const Range& numbers, LayerContext& context) {
  const std::optional<HeightEncoding> encoding = layer.decoding.encoding;
  const bool is_terrarium = encoding == HeightEncoding::terrarium;
  const bool is_raw = may_be_raw(layer.file()) || layer.sample;
  const bool is_shape_guessed = is_raw && layer.columns == 0 && layer.rows == 0;
  if (is_raw && has_swapped_bytes(raster)) {
    context.warn("file", fmt::format("'{}' is noise as it is read, and smooth with its bytes swapped", layer.file()),
                 layer.byte_order == ImageLayer::ByteOrder::big ? "remove 'byte_order'" : R"(add byte_order = "big")");
  } else if (encoding && (is_terrarium ? numbers.high < -30'000 : numbers.low > 100'000)) {
    context.warn(
        "encoding",
        fmt::format("this puts the ground of '{}' at {:.0f} to {:.0f} m", layer.file(), numbers.low, numbers.high),
        fmt::format(R"(try encoding = "{}")", is_terrarium ? "terrain-rgb" : "terrarium"));
  } else if (context.adds_height() && !encoding && !layer.decoding.channel && !layer.decoding.only_class &&
             has_color(raster)) {
    context.warn("file",
                 fmt::format("'{}' is in colour, and its {} is taken as height", layer.file(),
                             raster.is_metres ? "red" : "brightness"),
                 R"(for a map tile use encoding = "terrarium" or "terrain-rgb"; else choose a 'channel', or a 'class' )"
                 "of its palette. A map in tints does not hold its heights");
  } else if (const std::size_t channels = is_shape_guessed ? interleaved_channels(raster) : 1; channels > 1) {
    context.warn(
        "file",
        fmt::format("'{}' is stripes as it is read: its samples seem to have {} channels", layer.file(), channels),
        "save it with one grey channel, and give 'columns' if it is not square");
  } else if (const std::optional<std::size_t> width = is_shape_guessed ? better_width(raster) : std::nullopt) {
    context.warn("file",
                 fmt::format("'{}' is stripes as a square, and smooth as {} x {}", layer.file(), *width,
                             raster.width() * raster.rows() / *width),
                 fmt::format("add columns = {}", *width));
  } else {
    return false;
  }
  return true;
}

/// Warns where the size of the pixels was guessed, and is likely wrong.
void warn_of_guessed_size(const ImageLayer& layer, const Raster& raster, const Range& numbers, double width,
                          LayerContext& context) {
  if (layer.placement.size || context.space.radius > 0) return;
  if (is_renamed_tile(layer.file())) {
    context.warn("file",
                 fmt::format("the name '{}' gives no latitude, so it is taken to lie on the equator", layer.file()),
                 "give the tile its own name back, such as N46E007.hgt");
  }
  const bool is_metres = (raster.is_metres || layer.decoding.encoding) && !layer.range && !layer.amplitude;
  const bool has_metre_pixels = !raster.cell && width == static_cast<double>(raster.width() - 1);
  if (is_metres && has_metre_pixels && context.adds_height() &&
      numbers.width() > 2 * static_cast<double>(std::max(raster.width(), raster.rows()))) {
    context.warn(
        "file",
        fmt::format("'{}' does not say how wide its pixels are, and at 1 m each it is {:.0f} m wide and {:.0f} m high",
                    layer.file(), width, numbers.width()),
        context.space.size && layer.placement.is_default()
            ? "set the region's 'spacing' to the metres between pixels, or give its 'size'"
            : "add size = [width, 0], in metres");
  }
}

void warn_of_poor_heights(const Reading& reading, LayerContext& context) {
  const ImageLayer& layer = reading.layer;
  const Raster& raster = reading.raster;
  const DecodedRaster& decoded = reading.decoded;
  if (!context.adds_height() || layer.decoding.encoding || layer.decoding.only_class || layer.unit ||
      decoded.extremes.width() == 0)
    return;
  if (raster.is_metres && is_unit_range(decoded.extremes) && !layer.range && !layer.amplitude) {
    context.warn("file", fmt::format("all the heights in '{}' are between 0 and 1 m", layer.file()),
                 "add range = [low, high], the metres at 0 and 1");
  }
  if (!raster.is_metres && !layer.decoding.smooths_steps && decoded.step * 256 >= reading.from.width()) {
    const double amplitude = layer.amplitude && layer.amplitude->field.empty() ? std::fabs(layer.amplitude->number) : 1;
    context.warn("file",
                 fmt::format("'{}' has {}-bit heights, so the ground will have steps of {:.3g} m", layer.file(),
                             std::min(int{raster.bits}, 8),
                             decoded.step * amplitude * reading.to.width() / reading.from.width()),
                 "add smooth_steps = true, or use a file with 16 bits or floats");
  }
}

void warn_of_odd_samples(const ImageLayer& layer, const Raster& raster, const Range& numbers, LayerContext& context) {
  if (!raster.is_metres || !context.adds_height() || layer.decoding.only_class || raster.channels() > 1) return;
  if (!layer.decoding.nodata && numbers.width() > 0 && (numbers.low == 0 || numbers.high == 0) &&
      has_blank_corner(raster)) {
    context.warn("file", fmt::format("'{}' is exactly 0 in a corner, far from the rest of its heights", layer.file()),
                 "if the corners are empty, add nodata = 0; if they are ground, add fill = 0 as well");
  } else if (const std::optional<float> spike = lone_spike(raster, numbers); spike && *spike != layer.decoding.nodata) {
    context.warn("file",
                 fmt::format("'{}' has a lone spike of {}, far from all the heights around it", layer.file(), *spike),
                 fmt::format("add nodata = {} to fill it", *spike));
  }
}

void warn_of_coordinates(const Reading& reading, LayerContext& context) {
  const ImageLayer& layer = reading.layer;
  const Raster& raster = reading.raster;
  if (!raster.place) return;
  const Georeference& place = *raster.place;
  if (reading.laid.is_outside) {
    context.warn("file", fmt::format("by its coordinates '{}' lies wholly off the first map", layer.file()),
                 "give it a 'position' or a 'size' to lay it elsewhere");
  }
  if (reading.laid.doubles_heights) {
    context.warn("file", fmt::format("the heights of '{}' are added to those of the map under it", layer.file()),
                 R"(add blend = "replace" if it shows the same ground, or else blend = "add")");
  }
  const bool has_own_width =
      raster.cell && std::fabs(reading.width / (raster.cell->x * static_cast<double>(raster.width() - 1)) - 1) < 1e-9;
  if (place.is_degrees && place.system.empty() && has_own_width && !reading.laid.follows_coordinates) {
    context.warn(
        "file",
        fmt::format(
            "'{}' names no coordinate system, and its cells of {:.3g} are taken as degrees on the Earth: {:.4g} m",
            layer.file(), place.across.x, raster.cell->x),
        "set the region's 'spacing' or the layer's 'size' in metres");
  }
  if (place.metres != 1 && raster.is_metres && !raster.height_unit && context.adds_height() && !layer.unit &&
      !layer.range && !layer.amplitude) {
    context.warn(
        "file",
        fmt::format(
            "the cells of '{}' are in {}, and it does not name the unit of its heights, so they are taken as metres",
            layer.file(),
            std::fabs(place.metres - 0.3048) < 1e-3 ? "feet" : fmt::format("units of {:g} m", place.metres)),
        R"(add unit = "feet", "us-feet" or "metres")");
  }
}

/// Without a `size`, a region's `spacing` is the width of the map's pixels, which is easily taken for the mesh's
/// detail.
void warn_of_shrinking(const Reading& reading, LayerContext& context) {
  const ImageLayer& layer = reading.layer;
  const Raster& raster = reading.raster;
  const WholeMap* const region = context.whole_map();
  if (region == nullptr || region->width != raster.width() || !raster.cell || !raster.place ||
      raster.place->system.empty() || !raster.is_metres || !context.adds_height() || !layer.placement.is_default() ||
      layer.range || layer.amplitude || reading.laid.follows_coordinates || 1.5 * region->cell > raster.cell->x)
    return;
  const DVec2 size = *raster.cell * DVec2(raster.width() - 1, raster.rows() - 1);
  context.warn(
      "file",
      fmt::format("'{}' is {:.0f} m wide and is shrunk to {:.0f} m, so its slopes are {:.2g} times too steep",
                  layer.file(), size.x, reading.width, size.x / reading.width),
      fmt::format("for a finer mesh of the same ground give the region size = [{:.0f}, {:.0f}]; for a small copy, "
                  "give the layer an 'amplitude'",
                  size.x, size.y));
}

void warn_of_faint_mask(const Reading& reading, LayerContext& context) {
  const ImageLayer& layer = reading.layer;
  const double most = reading.decoded.extremes.high;
  if (layer.decoding.only_class && most == 0) {
    context.warn("class", fmt::format("no pixel of '{}' has the class {}", layer.file(), *layer.decoding.only_class),
                 "look up the number in the map's legend");
  }
  const bool is_gis_bytes = reading.raster.place && reading.raster.channels() == 1 && reading.from.high == 255;
  if (is_gis_bytes && !context.adds_height() && !layer.range && !layer.amplitude && most > 1 && most <= 100) {
    context.warn(
        "file", fmt::format("the mask '{}' reaches only {:g}, where white is 255", layer.file(), most),
        "for percentages add range = [0, 2.55], for land cover choose a 'class', and for shades add range = [0, 1]");
  }
}

}  // namespace

void warn_of_doubts(const Reading& reading, LayerContext& context) {
  const Range& numbers = reading.decoded.extremes;
  if (warn_of_misreading(reading.layer, reading.raster, numbers, context)) return;
  warn_of_guessed_size(reading.layer, reading.raster, numbers, reading.width, context);
  warn_of_poor_heights(reading, context);
  warn_of_odd_samples(reading.layer, reading.raster, numbers, context);
  warn_of_coordinates(reading, context);
  warn_of_shrinking(reading, context);
  warn_of_faint_mask(reading, context);
}

}  // namespace knoll::imagery
