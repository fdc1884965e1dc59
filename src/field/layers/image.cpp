#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "field/image/advice.hpp"
#include "field/image/image_layer.hpp"
#include "field/image/map_layout.hpp"
#include "field/image/mosaic.hpp"
#include "field/image/tiles.hpp"
#include "field/image/warnings.hpp"
#include "field/layers/amplitude.hpp"
#include "field/whole_map.hpp"

namespace knoll::imagery {

Params describe(ImageLayer& layer) {
  DecodeSettings& decoding = layer.decoding;
  const auto side = [](std::string_view key, int& member) {
    return param(key, member).limits(0, limits::samples_a_side);
  };
  return Params{
             file_param("file", layer.files)
                 .required()
                 .help("An image or an elevation file, such as PNG, JPEG, GeoTIFF, an ASCII grid, netCDF, EXR or RAW. "
                       "A list of tiles is one map"),
             param("range", layer.range)
                 .slider(-500, 5000)
                 .automatic()
                 .help("The values at black and white. By default the file's own metres, and 0 to 1 for a mask"),
             choice("unit", layer.unit, {"metres", "feet", "us-feet", "decimetres", "centimetres", "millimetres"})
                 .automatic()
                 .help("The unit of the heights in the file. By default what the file says, else metres"),
             param("class", decoding.only_class)
                 .help(
                     "Makes a mask of the pixels with this number or place in the palette, as in a map of land cover"),
             choice("encoding", decoding.encoding, {"terrarium", "terrain-rgb"})
                 .help("How a map tile packs metres into red, green and blue"),
             choice("channel", decoding.channel, {"gray", "red", "green", "blue", "alpha"})
                 .automatic()
                 .help("What to read of a colour image. By default `gray`, or `red` if it holds metres"),
             amplitude_param(layer.amplitude, "Multiplies the image's values"),
             param("smooth_steps", decoding.smooths_steps)
                 .help("Turns the terraces of 8-bit or whole-metre heights into slopes, within half a step of them"),
             choice("interpolation", layer.interpolation, {"smooth", "linear", "nearest"})
                 .help("What lies between pixels. Only `smooth` hides them; the others never overshoot at a cliff"),
             param("nodata", decoding.nodata).help("A number in the file that marks a void, besides any that it names"),
             param("fill", decoding.fill)
                 .automatic()
                 .help("The number, in the file's terms, that voids take. By default they are filled smoothly, or "
                       "with black in a mask"),
             param("flip", decoding.is_south_first)
                 .help("For a file with the south in its first row, as Unity writes")} +
         describe(layer.placement) +
         Params{side("columns", layer.columns).help("RAW: samples in a row. With 0 the file's length tells"),
                side("rows", layer.rows).help("RAW: the number of rows. With 0 for both, it is square"),
                choice("sample", layer.sample, {"uint8", "uint16", "int16", "float32"})
                    .automatic()
                    .help("RAW: the type of its numbers. By default uint16, or what `.r8` and `.r32` say"),
                choice("byte_order", layer.byte_order, {"little", "big"})
                    .help("RAW: which end of a number comes first. Unity calls them Windows and Mac")};
}

namespace {

void zero_step(const LayerWork& work) { std::ranges::fill(work.out, 0.0F); }

/// Reports why the image cannot be used, and returns a step that writes zeros so that compiling can go on.
Step refuse(const ImageLayer& layer, const Diagnostic& fault, LayerContext& context) {
  const bool already_said =
      layer.file().empty() && std::ranges::any_of(context.diagnostics(), [&](const Diagnostic& said) {
        return said.path == context.path() || said.path == context.path() / "file";
      });
  if (!already_said) {
    context.report(
        fault.path.steps.empty() ? "file" : fault.path.steps.back(),
        fmt::format("cannot use the image '{}': {}", fault.file.empty() ? layer.file() : fault.file, fault.message),
        fault.hint);
  }
  return zero_step;
}

/// Maps a decoded raster's numbers to the layer's values.
struct Scale {
  Range from = {0, 1};
  Range to = {0, 1};
  Range bounds = {-limits::field_value, limits::field_value};

  void apply(std::span<float> values) const {
    const double factor = std::min(to.width() / from.width(), 1e30);
    const auto low = static_cast<float>(bounds.low);
    const auto high = static_cast<float>(bounds.high);
    for (float& value : values) value = static_cast<float>(to.low + (value - from.low) * factor);
    for (float& value : values) value = std::min(std::max(value, low), high) + 0.0F;
  }
};

/// Metres in one of the raster's numbers, if those are heights as they stand.
std::optional<double> metres_in_a_number(const ImageLayer& layer, const Raster& raster) {
  constexpr std::array metres{1.0, 0.3048, 1200.0 / 3937, 0.1, 0.01, 0.001};
  if (layer.range || layer.decoding.only_class) return std::nullopt;
  if (layer.unit) return metres[static_cast<std::size_t>(*layer.unit)] / raster.height_unit.value_or(1);
  return raster.is_metres || layer.decoding.encoding ? std::optional(1.0) : std::nullopt;
}

Scale scale_of(const ImageLayer& layer, const Raster& raster, const DecodedRaster& decoded, double width,
               LayerContext& context) {
  if (layer.decoding.encoding && layer.range)
    context.report("range", "an encoding gives metres, so it takes no range", "remove 'range'");
  if (layer.unit && (layer.range || layer.decoding.only_class))
    context.report("unit", "with 'range' or 'class' the file's numbers are not heights", "remove 'unit'");
  if (const std::optional<double> metres = metres_in_a_number(layer, raster)) {
    // A GIS may save a mask of black and white in a type that usually holds heights.
    const bool is_mask = !context.adds_height() && !layer.unit && !layer.amplitude && decoded.extremes.low == 0 &&
                         decoded.extremes.high == 255 && has_only_0_and_255(raster);
    return is_mask ? Scale{.from = {0, 255}, .bounds = {0, 1}} : Scale{.to = {0, *metres}};
  }
  Scale scale{.from = decoded.shades, .to = layer.range.value_or(Range{0, 1})};
  // A GIS writes a mask as bytes of 0 and 1.
  const bool is_yes_or_no = !context.adds_height() && !layer.range && decoded.extremes.high == 1;
  if (is_yes_or_no || layer.decoding.only_class) scale.from = {0, 1};
  if (!context.adds_height() || layer.decoding.only_class) {
    scale.bounds = scale.to;
  } else if (!layer.range && !layer.amplitude) {
    scale.to.high = std::min<double>(std::ceil(width / (context.space.radius > 0 ? 100 : 10)), limits::field_value);
    context.warn(
        "file", fmt::format("'{}' does not say how high it is, so white is taken as {} m", layer.file(), scale.to.high),
        "add range = [low, high], the metres at black and white");
  }
  return scale;
}

/// Counts a raster and its decoded copy against the memory limit of a bounded plane. Returns whether the work may go
/// on.
bool reserve_memory(const Raster& raster, WholeMap* whole) {
  if (whole == nullptr) return true;
  const std::size_t stored =
      std::visit([](const auto& grid) { return std::span(grid.values).size_bytes(); }, raster.samples);
  return whole->reserve(static_cast<double>(stored + sizeof(float) * raster.width() * raster.rows()) /
                        static_cast<double>(whole->width * whole->rows));
}

DecodeSettings decoding_for(const ImageLayer& layer, const Raster& raster, const Placement& placement,
                            const LayerContext& context) {
  DecodeSettings decoding = layer.decoding;
  decoding.edges = placement.edges();
  decoding.is_mask = !context.adds_height();
  // Only the first layer's numbers are heights above the sea. The others are added to something.
  const bool is_the_ground = context.adds_height() && context.program().layers.empty() && !layer.amplitude &&
                             layer.placement.repeat == Repeat::none;
  if (!is_the_ground || context.maps() == nullptr || !context.maps()->sea_level) return decoding;
  const double sea_level = *context.maps()->sea_level;
  if (const std::optional<double> metres = metres_in_a_number(layer, raster)) {
    decoding.sea = {.level = sea_level, .high = *metres};
  } else if (layer.range && layer.range->width() > 0 && !decoding.only_class) {
    decoding.sea = {sea_level, layer.range->low, layer.range->high, true};
  }
  return decoding;
}

MapLayout::Entry laid_raster(const ImageLayer& layer, const LayerContext& context) {
  const MapLayout* const maps = context.maps();
  const std::string path = context.path().text();
  return maps != nullptr && maps->layers.contains(path)
             ? maps->layers.at(path)
             : MapLayout::Entry{load_tiles(layer, context.loader()).and_then(mosaic_of)};
}

}  // namespace

Step compile(const ImageLayer& layer, LayerContext& context) {
  const Source amplitude = context.input(layer.amplitude.value_or(Input{1}), "amplitude");
  const MapLayout::Entry laid = laid_raster(layer, context);
  const Result<SharedRaster>& loaded = laid.raster;
  if (!loaded) return refuse(layer, loaded.error().front(), context);
  if (*loaded == nullptr) {
    context.set_cover([](Batch& /*batch*/, std::span<float> cover) { std::ranges::fill(cover, 0.0F); });
    context.declare_self_contained();
    return zero_step;
  }
  const Raster& raster = **loaded;
  const Placement placement(layer.placement, raster, laid.follows_coordinates ? &*context.maps()->frame : nullptr,
                            context);

  const DecodeSettings decoding = decoding_for(layer, raster, placement, context);
  auto known = context.decoded_rasters().find({*loaded, decoding});
  if (known == context.decoded_rasters().end()) {
    if (!reserve_memory(raster, context.whole_map())) return zero_step;
    known = context.decoded_rasters().emplace(std::pair(*loaded, decoding), decode_raster(raster, decoding)).first;
  }
  if (!known->second) return refuse(layer, known->second.error().front(), context);
  const std::shared_ptr<const DecodedRaster> decoded = *known->second;

  const Scale scale = scale_of(layer, raster, *decoded, placement.width(), context);
  warn_of_doubts({layer, laid, raster, *decoded, placement.width(), scale.from, scale.to}, context);
  if (placement.is_stamp()) {
    context.set_cover([placement](Batch& batch, std::span<float> cover) { placement.cover(batch, cover); });
  }
  context.declare_self_contained();
  return [=, how = layer.interpolation](const LayerWork& work) {
    placement.sample(decoded->spline, how, work.batch, work.out);
    scale.apply(work.out);
    if (!amplitude.is_constant() || amplitude.constant != 1) amplify(work, amplitude);
  };
}

}  // namespace knoll::imagery

namespace knoll {

LayerType image_layer() {
  return layer_type<imagery::ImageLayer>(
      "image", LayerRole::source,
      "Heights or a mask from a file. It covers a region or wraps a planet, unless it is "
      "placed as a stamp");
}

}  // namespace knoll
