#include "field/image/mosaic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/limits.hpp"
#include "scene/resample.hpp"

namespace knoll::imagery {
namespace {

PixelBox joined(const PixelBox& one, const PixelBox& other) {
  return {{std::min(one.low.x, other.low.x), std::min(one.low.y, other.low.y)},
          {std::max(one.high.x, other.high.x), std::max(one.high.y, other.high.y)}};
}

DVec2 nearest_whole(const DVec2& place) { return {std::floor(place.x + 0.5), std::floor(place.y + 0.5)}; }

void paste(const Raster& tile, Raster& mosaic) {
  const PixelBox box = box_in(*mosaic.place, tile);
  const auto within = [](double place, std::size_t count) {
    return static_cast<std::size_t>(std::clamp(place, 0.0, static_cast<double>(count)));
  };
  for (std::size_t row = within(box.low.y, mosaic.rows()); row < within(box.high.y + 1, mosaic.rows()); ++row) {
    for (std::size_t column = within(box.low.x, mosaic.width()); column < within(box.high.x + 1, mosaic.width());
         ++column) {
      // Coordinates are written with few digits, and tiles of one grid must still keep their exact heights.
      const DVec2 place = tile.place->to_pixel(mosaic.place->to_map(DVec2(column, row)));
      copy_sample(tile, nearest_whole(place * 64.0) / 64.0, mosaic, column, row);
    }
  }
}

}  // namespace

PixelBox box_in(const Georeference& grid, const Raster& raster) {
  PixelBox box{DVec2(1e300), DVec2(-1e300)};
  for (const DVec2& corner : {DVec2(0, 0), DVec2(1, 0), DVec2(0, 1), DVec2(1, 1)}) {
    const DVec2 place = grid.to_pixel(raster.place->to_map(corner * DVec2(raster.width(), raster.rows()) - 0.5));
    box = joined(box, {place, place});
  }
  return box;
}

double shared_area(const PixelBox& one, const PixelBox& other) {
  return std::max(std::min(one.high.x, other.high.x) - std::max(one.low.x, other.low.x), 0.0) *
         std::max(std::min(one.high.y, other.high.y) - std::max(one.low.y, other.low.y), 0.0);
}

PixelBox box_around(std::span<const SharedRaster> tiles) {
  const Georeference& grid = *tiles.front()->place;
  PixelBox box = box_in(grid, *tiles.front());
  for (const SharedRaster& tile : tiles) box = joined(box, box_in(grid, *tile));
  return {nearest_whole(box.low + 0.5) - 0.5, nearest_whole(box.high + 0.5) - 0.5};
}

std::optional<DVec2> mosaic_cell(std::span<const SharedRaster> tiles) {
  const Raster& first = *tiles.front();
  if (!first.cell || !first.place->is_degrees) return first.cell;
  DVec2 sum(0);
  for (const SharedRaster& tile : tiles) {
    const PixelBox box = box_in(*first.place, *tile);
    sum += tile->cell.value_or(*first.cell) * DVec2(tile->width(), tile->rows()) / (box.high - box.low);
  }
  return sum / static_cast<double>(tiles.size());
}

Status check_mosaic_size(std::span<const SharedRaster> tiles) {
  const PixelBox box = box_around(tiles);
  const DVec2 size = box.high - box.low;
  if (std::max(size.x, size.y) <= limits::samples_a_side) return {};
  return failure(fmt::format("with the other tiles, it is {:.0f} x {:.0f}, over the limit of {} pixels a side", size.x,
                             size.y, limits::samples_a_side),
                 "use fewer tiles, or scale them down");
}

Result<SharedRaster> mosaic_of(std::span<const SharedRaster> tiles) {
  if (tiles.size() == 1) return tiles.front();
  if (const Status fits = check_mosaic_size(tiles); !fits) return failure(fits);
  const PixelBox box = box_around(tiles);
  const DVec2 size = box.high - box.low;
  Raster mosaic = blank_like(*tiles.front(), static_cast<std::size_t>(size.x), static_cast<std::size_t>(size.y));
  mosaic.place->origin = mosaic.place->to_map(box.low + 0.5);
  mosaic.cell = mosaic_cell(tiles);
  for (const SharedRaster& tile : tiles) paste(tile->is_metres ? as_plain_heights(*tile) : *tile, mosaic);
  return std::make_shared<const Raster>(std::move(mosaic));
}

}  // namespace knoll::imagery
