#include "field/image/tiles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "field/image/mosaic.hpp"
#include "scene/resample.hpp"

namespace knoll::imagery {
namespace {

Result<SharedRaster> load_file(const ImageLayer& layer, const std::string& file, const Loader& loader,
                               const std::string& system) {
  if (file.empty()) return failure("the name is empty", "give the path of a file, relative to the recipe");
  if (!loader.raster) return failure("the host gave no loader for rasters");
  return loader.raster(file, {.width = static_cast<std::uint32_t>(layer.columns),
                              .rows = static_cast<std::uint32_t>(layer.rows),
                              .type = layer.sample,
                              .is_big_endian = layer.byte_order == ImageLayer::ByteOrder::big,
                              .keeps_indices = layer.decoding.only_class.has_value(),
                              .system = system});
}

SharedRaster moved_near(const SharedRaster& tile, const std::optional<Range>& longitudes) {
  const std::optional<Range> own = longitudes_of(std::span(&tile, 1));
  if (!own || !longitudes) return tile;
  const auto gap = [&](double shift) {
    return std::max(own->low + shift - longitudes->high, longitudes->low - own->high - shift);
  };
  const double shift = own->low + own->high < longitudes->low + longitudes->high ? 360 : -360;
  // Tiles that touch where they lie stay there, so a globe of tiles keeps its seam.
  if (gap(0) < tile->place->across.x || gap(shift) >= gap(0)) return tile;
  Raster moved = *tile;
  moved.place->origin.x += shift;
  return std::make_shared<const Raster>(std::move(moved));
}

Result<SharedRaster> load_tile(const ImageLayer& layer, const std::string& file, const Loader& loader,
                               SharedCoordinates& shared) {
  Result<SharedRaster> tile = load_file(layer, file, loader, {});
  if (tile && (*tile)->place) {
    const Georeference& place = *(*tile)->place;
    if (shared.system.empty()) shared.system = place.system;
    const bool fits =
        place.system.empty() || (shared.system == own_degrees ? place.is_degrees : place.system == shared.system);
    if (!fits) tile = load_file(layer, file, loader, shared.system);
  }
  if (!tile) return tile;
  if (!(*tile)->place && layer.files.size() > 1) {
    return failure("it has no coordinates, so its place among the tiles is not known",
                   "put a world file beside each tile, or give each a layer with a 'position' and a 'size'");
  }
  return moved_near(*tile, shared.longitudes);
}

Status add_tile(SharedRaster tile, const ImageLayer& layer, std::vector<SharedRaster>& tiles) {
  if (!tiles.empty() && !can_hold(*tiles.front(), *tile)) {
    return failure(fmt::format("its pixels are of another type than those of '{}'", layer.file()),
                   "save all the tiles alike, or give this one a layer of its own");
  }
  tiles.push_back(std::move(tile));
  // A list that is too large is refused before the rest of it is loaded.
  return tiles.size() > 1 ? check_mosaic_size(tiles) : Status();
}

}  // namespace

Result<SharedRaster> load_first(const ImageLayer& layer, const Loader& loader) {
  return load_file(layer, layer.file(), loader, {});
}

Result<std::vector<SharedRaster>> load_tiles(const ImageLayer& layer, const Loader& loader, SharedCoordinates shared) {
  std::vector<SharedRaster> tiles;
  for (const std::string& file : layer.files.empty() ? Names(1) : layer.files) {
    Status status = load_tile(layer, file, loader, shared).and_then([&](const SharedRaster& tile) {
      return add_tile(tile, layer, tiles);
    });
    if (!status) {
      status.error().front().file = file;
      return failure(status);
    }
    shared.longitudes = longitudes_of(tiles);
  }
  return tiles;
}

std::optional<Range> longitudes_of(std::span<const SharedRaster> tiles) {
  if (!tiles.front()->place || !tiles.front()->place->is_degrees) return std::nullopt;
  const PixelBox box = box_around(tiles);
  return Range{tiles.front()->place->to_map(box.low).x, tiles.front()->place->to_map(box.high).x};
}

}  // namespace knoll::imagery
