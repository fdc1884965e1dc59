#pragma once

// How georeferenced rasters of one coordinate system lie beside each other.

#include <optional>
#include <span>

#include "scene/loader.hpp"

namespace knoll::imagery {

/// A rectangle in a grid's fractional columns and rows.
struct PixelBox {
  DVec2 low;
  DVec2 high;

  [[nodiscard]] double area() const { return (high.x - low.x) * (high.y - low.y); }
};

/// The box around the outer edges of a raster's pixels.
PixelBox box_in(const Georeference& grid, const Raster& raster);
double shared_area(const PixelBox& one, const PixelBox& other);

/// The box around all the tiles, on the edges of the first one's pixels.
PixelBox box_around(std::span<const SharedRaster> tiles);

/// The cell of a mosaic. In degrees it differs from tile to tile, so this is the mean.
std::optional<DVec2> mosaic_cell(std::span<const SharedRaster> tiles);

Status check_mosaic_size(std::span<const SharedRaster> tiles);

/// One raster with the first tile's pixels. A later tile lies over an earlier one, and what none covers is a void.
Result<SharedRaster> mosaic_of(std::span<const SharedRaster> tiles);

}  // namespace knoll::imagery
