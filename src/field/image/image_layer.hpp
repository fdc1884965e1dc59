#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "field/image/decoded_raster.hpp"
#include "field/image/placement.hpp"

namespace knoll::imagery {

enum class HeightUnit : std::uint8_t { metres, feet, us_feet, decimetres, centimetres, millimetres };

/// The settings of a layer of the type `image`.
struct ImageLayer {
  enum class ByteOrder : std::uint8_t { little, big };

  Names files;  ///< Several are the tiles of one map.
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

  /// The first file, by which messages name the layer.
  [[nodiscard]] std::string file() const { return files.empty() ? std::string() : files.front(); }
};

Params describe(ImageLayer& layer);
Step compile(const ImageLayer& layer, LayerContext& context);

}  // namespace knoll::imagery
