#pragma once

#include "field/image/image_layer.hpp"
#include "field/image/map_layout.hpp"

namespace knoll::imagery {

/// How an image layer has understood its file.
struct Reading {
  const ImageLayer& layer;
  const MapLayout::Entry& laid;
  const Raster& raster;
  const DecodedRaster& decoded;
  double width = 0;  ///< In metres.
  Range from;        ///< The file's numbers that become the values `to`.
  Range to;
};

/// Warns of each sign that the file is misread, with the key that settles it.
void warn_of_doubts(const Reading& reading, LayerContext& context);

}  // namespace knoll::imagery
