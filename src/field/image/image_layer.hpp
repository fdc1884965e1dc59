#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "field/image/decoded_raster.hpp"
#include "field/image/placement.hpp"
#include "scene/loader.hpp"

namespace knoll::imagery {

enum class HeightUnit : std::uint8_t { metres, feet, us_feet, decimetres, centimetres, millimetres };

/// The settings of a layer of the type `image`.
struct ImageLayer {
  enum class ByteOrder : std::uint8_t { little, big };

  std::string file;
  std::optional<Range> range;
  std::optional<HeightUnit> unit;
  std::optional<Input> amplitude;
  DecodeSettings decoding;
  Interpolation interpolation = Interpolation::smooth;
  PlacementSettings placement;
  int columns = 0;
  int rows = 0;
  std::optional<SampleType> sample;
  ByteOrder byte_order = ByteOrder::little;
};

Params describe(ImageLayer& layer);
Step compile(const ImageLayer& layer, LayerContext& context);

/// `system` is as in RasterHints.
Result<SharedRaster> load(const ImageLayer& layer, const Loader& loader, const std::string& system = {});

}  // namespace knoll::imagery
