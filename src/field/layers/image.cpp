#include "field/layers/image.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "field/image/advice.hpp"
#include "field/image/placement.hpp"
#include "field/layers/amplitude.hpp"
#include "field/whole_map.hpp"

namespace knoll {
namespace {

using namespace imagery;

struct ImageLayer {
  enum class ByteOrder : std::uint8_t { little, big };

  std::string file;
  std::optional<Range> range;
  std::optional<Input> amplitude;
  DecodeSettings decoding;
  Interpolation interpolation = Interpolation::smooth;
  PlacementSettings placement;
  int columns = 0;
  int rows = 0;
  std::optional<SampleType> sample;
  ByteOrder byte_order = ByteOrder::little;
};

Params describe(ImageLayer& layer) {
  DecodeSettings& decoding = layer.decoding;
  const auto side = [](std::string_view key, int& member) {
    return param(key, member).limits(0, limits::samples_a_side);
  };
  return Params{
             file_param("file", layer.file).required().help("A PNG, TIFF, GeoTIFF, EXR, RAW or SRTM `.hgt` file"),
             param("range", layer.range)
                 .slider(-500, 5000)
                 .automatic()
                 .help("The values at black and white. By default the file's own metres, and 0 to 1 for a mask"),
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

Result<SharedRaster> load(const ImageLayer& layer, const Loader& loader) {
  if (layer.file.empty()) return failure("the name is empty", "give the path of a file, relative to the recipe");
  if (!loader.raster) return failure("the host gave no loader for rasters");
  return loader.raster(layer.file, {.width = static_cast<std::uint32_t>(layer.columns),
                                    .rows = static_cast<std::uint32_t>(layer.rows),
                                    .type = layer.sample,
                                    .is_big_endian = layer.byte_order == ImageLayer::ByteOrder::big});
}

void zero_step(const LayerWork& work) { std::ranges::fill(work.out, 0.0F); }

/// Reports why the image cannot be used, and returns a step that writes zeros so that compiling can go on.
Step refuse(const ImageLayer& layer, const Diagnostic& fault, LayerContext& context) {
  const bool already_said =
      layer.file.empty() && std::ranges::any_of(context.diagnostics(), [&](const Diagnostic& said) {
        return said.path == context.path() || said.path == context.path() / "file";
      });
  if (!already_said) {
    context.report(fault.path.steps.empty() ? "file" : fault.path.steps.back(),
                   fmt::format("cannot use the image '{}': {}", layer.file, fault.message), fault.hint);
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

Scale scale_of(const ImageLayer& layer, const Raster& raster, const DecodedRaster& decoded, double width,
               LayerContext& context) {
  if (layer.decoding.encoding) {
    if (layer.range) context.report("range", "an encoding gives metres, so it takes no range", "remove 'range'");
    return {};
  }
  if (raster.is_metres && !layer.range) return {};
  Scale scale{.from = black_to_white_range(raster, decoded.extremes), .to = layer.range.value_or(Range{0, 1})};
  if (!context.adds_height()) {
    scale.bounds = scale.to;
  } else if (!layer.range && !layer.amplitude) {
    scale.to.high = std::min<double>(std::ceil(width / (context.space.radius > 0 ? 100 : 10)), limits::field_value);
    context.warn("file",
                 fmt::format("'{}' does not say how high it is, so white is taken as {} m", layer.file, scale.to.high),
                 has_color(raster) && !layer.decoding.channel
                     ? R"(it is in colour: if it is a map tile, add encoding = "terrarium" or "terrain-rgb")"
                     : "add range = [low, high], the metres at black and white");
  }
  return scale;
}

/// Warns if the file seems to be read with the wrong byte order, encoding or void marker. Returns whether it warned.
bool warn_of_misreading(const ImageLayer& layer, const Raster& raster, const Range& numbers, LayerContext& context) {
  const std::optional<HeightEncoding> encoding = layer.decoding.encoding;
  const bool is_terrarium = encoding == HeightEncoding::terrarium;
  if (may_be_raw(layer.file) && has_swapped_bytes(raster)) {
    context.warn("file", fmt::format("'{}' is noise as it is read, and smooth with its bytes swapped", layer.file),
                 layer.byte_order == ImageLayer::ByteOrder::big ? "remove 'byte_order'" : R"(add byte_order = "big")");
  } else if (encoding && (is_terrarium ? numbers.high < -30'000 : numbers.low > 100'000)) {
    context.warn(
        "encoding",
        fmt::format("this puts the ground of '{}' at {:.0f} to {:.0f} m", layer.file, numbers.low, numbers.high),
        fmt::format(R"(try encoding = "{}")", is_terrarium ? "terrain-rgb" : "terrarium"));
  } else if (raster.is_metres && is_usual_for_voids(numbers.low) && layer.decoding.fill != numbers.low) {
    context.warn("file", fmt::format("'{}' goes down to exactly {}, which often marks voids", layer.file, numbers.low),
                 fmt::format("add nodata = {} to fill them", numbers.low));
  } else {
    return false;
  }
  return true;
}

/// Warns where the size of the pixels was guessed, and is likely wrong.
void warn_of_guessed_size(const ImageLayer& layer, const Raster& raster, const Range& numbers, double width,
                          LayerContext& context) {
  if (layer.placement.size || context.space.radius > 0) return;
  if (is_renamed_tile(layer.file)) {
    context.warn("file",
                 fmt::format("the name '{}' gives no latitude, so it is taken to lie on the equator", layer.file),
                 "give the tile its own name back, such as N46E007.hgt");
  }
  const bool is_metres = (raster.is_metres || layer.decoding.encoding) && !layer.range && !layer.amplitude;
  const bool has_metre_pixels = !raster.cell && width == static_cast<double>(raster.width() - 1);
  if (is_metres && has_metre_pixels && context.adds_height() &&
      numbers.width() > 2 * static_cast<double>(std::max(raster.width(), raster.rows()))) {
    context.warn(
        "file",
        fmt::format("'{}' does not say how wide its pixels are, and at 1 m each it is {:.0f} m wide and {:.0f} m high",
                    layer.file, width, numbers.width()),
        context.space.size && layer.placement.is_default()
            ? "set the region's 'spacing' to the metres between pixels, or give its 'size'"
            : "add size = [width, 0], in metres");
  }
}

void warn_of_poor_heights(const ImageLayer& layer, const Raster& raster, const DecodedRaster& decoded,
                          const Scale& scale, LayerContext& context) {
  if (!context.adds_height() || layer.decoding.encoding || decoded.extremes.width() == 0) return;
  const bool is_unit_range = decoded.extremes.low >= 0 && decoded.extremes.high <= 1;
  if (raster.is_metres && is_unit_range && !layer.range && !layer.amplitude) {
    context.warn("file", fmt::format("all the heights in '{}' are between 0 and 1 m", layer.file),
                 "add range = [low, high], the metres at 0 and 1");
  }
  if (!raster.is_metres && !layer.decoding.smooths_steps && decoded.step * 256 >= scale.from.width()) {
    const double amplitude = layer.amplitude && layer.amplitude->field.empty() ? std::fabs(layer.amplitude->number) : 1;
    context.warn(
        "file",
        fmt::format("'{}' has {}-bit heights, so the ground will have steps of {:.3g} m", layer.file,
                    std::min(int{raster.bits}, 8), decoded.step * amplitude * scale.to.width() / scale.from.width()),
        "add smooth_steps = true, or use a file with 16 bits or floats");
  }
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

Step compile(const ImageLayer& layer, LayerContext& context) {
  const Source amplitude = context.input(layer.amplitude.value_or(Input{1}), "amplitude");
  const Result<SharedRaster> loaded = load(layer, context.loader());
  if (!loaded) return refuse(layer, loaded.error().front(), context);
  const Raster& raster = **loaded;
  const Placement placement(layer.placement, raster, context);

  DecodeSettings decoding = layer.decoding;
  decoding.edges = placement.edges();
  const bool is_mask = !raster.is_metres && !decoding.encoding && !context.adds_height();
  if (is_mask && !decoding.fill) decoding.fill = 0;
  auto known = context.decoded_rasters().find({*loaded, decoding});
  if (known == context.decoded_rasters().end()) {
    if (!reserve_memory(raster, context.whole_map())) return zero_step;
    known = context.decoded_rasters().emplace(std::pair(*loaded, decoding), decode_raster(raster, decoding)).first;
  }
  if (!known->second) return refuse(layer, known->second.error().front(), context);
  const std::shared_ptr<const DecodedRaster> decoded = *known->second;

  const Scale scale = scale_of(layer, raster, *decoded, placement.width(), context);
  if (!warn_of_misreading(layer, raster, decoded->extremes, context)) {
    warn_of_guessed_size(layer, raster, decoded->extremes, placement.width(), context);
    warn_of_poor_heights(layer, raster, *decoded, scale, context);
  }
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

}  // namespace

std::optional<ImageSize> first_image(const Stack& stack, const Loader& loader) {
  for (const Layer& layer : stack) {
    const auto* image = std::any_cast<ImageLayer>(&layer.settings);
    if (image == nullptr || layer.mute || !image->placement.is_default()) continue;
    const Result<SharedRaster> raster = load(*image, loader);
    if (!raster) break;
    return ImageSize{(*raster)->width(), (*raster)->rows(), (*raster)->cell};
  }
  return std::nullopt;
}

LayerType image_layer() {
  return layer_type<ImageLayer>("image", LayerRole::source,
                                "Heights or a mask from a file. It covers a region or wraps a planet, unless it is "
                                "placed as a stamp");
}

}  // namespace knoll
