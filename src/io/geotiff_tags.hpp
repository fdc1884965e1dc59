#pragma once

#include <optional>

#include "base/vector.hpp"

struct tiff;

namespace knoll {

/// What GeoTIFF's and GDAL's tags say about a TIFF's numbers.
struct GeoTags {
  bool is_georeferenced = false;
  std::optional<DVec2> cell;  ///< In metres on the ground, at the middle of the map.
  bool is_south_first = false;
  bool is_east_first = false;
  std::optional<double> nodata;
  /// Metres are `offset` plus `scale` times a stored number.
  double scale = 1;
  double offset = 0;
};

GeoTags read_geo_tags(tiff* file, std::size_t width, std::size_t rows);

}  // namespace knoll
