#include "field/image/map_layout.hpp"

#include <algorithm>
#include <any>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "field/image/image_layer.hpp"
#include "field/image/mosaic.hpp"
#include "field/image/tiles.hpp"
#include "scene/resample.hpp"

namespace knoll {
namespace {

using imagery::box_around;
using imagery::box_in;
using imagery::ImageLayer;
using imagery::PixelBox;
using imagery::SharedCoordinates;

const ImageLayer* image_in(const Layer& layer) {
  return layer.mute ? nullptr : std::any_cast<ImageLayer>(&layer.settings);
}

bool is_same_input(const Input& one, const Input& other) {
  return one.field == other.field && one.number == other.number;
}

/// Whether two image layers would make the same values from the same numbers.
bool are_read_alike(const Layer& one, const Layer& other) {
  const ImageLayer& a = *image_in(one);
  const ImageLayer& b = *image_in(other);
  const auto ends = [](const std::optional<Range>& range) { return range ? DVec2(range->low, range->high) : DVec2(0); };
  return one.blend.value_or(Blend::add) == other.blend.value_or(Blend::add) && is_same_input(one.mask, other.mask) &&
         is_same_input(a.amplitude.value_or(Input{1}), b.amplitude.value_or(Input{1})) &&
         ends(a.range) == ends(b.range) && a.unit == b.unit && a.decoding == b.decoding &&
         a.placement.turn == b.placement.turn;
}

/// Layers that make one map together.
struct TileRun {
  std::vector<std::size_t> positions;
  std::vector<SharedRaster> tiles;
  Status status = {};  ///< Fails if the one layer's files could not be loaded together or reprojected.

  /// Whether it is one layer with a list of files, to which nothing is added.
  [[nodiscard]] bool is_listed() const { return tiles.size() > positions.size(); }

  /// Tiles may share an edge or a margin. Maps that share more are layers over each other.
  [[nodiscard]] bool has_room_for(const Raster& raster) const {
    const Georeference& grid = *tiles.front()->place;
    const PixelBox own = box_in(grid, raster);
    return status && !is_listed() && can_hold(*tiles.front(), raster) &&
           std::ranges::all_of(tiles, [&](const SharedRaster& tile) {
             const PixelBox box = box_in(grid, *tile);
             return 2 * shared_area(own, box) < std::min(own.area(), box.area());
           });
  }

  /// Whether they lie so far apart that a mosaic would be nearly all voids.
  [[nodiscard]] bool is_scattered() const {
    double covered = 0;
    for (const SharedRaster& tile : tiles) covered += box_in(*tiles.front()->place, *tile).area();
    return !is_listed() && box_around(tiles).area() > 8 * covered;
  }
};

/// The georeferenced images of a stack that have no placement. They are brought into `shared`, and the first map
/// sets what that lacks.
std::vector<TileRun> runs_in(const Stack& stack, const Loader& loader, SharedCoordinates& shared) {
  const bool has_first_map = shared.longitudes.has_value();
  std::vector<TileRun> runs;
  bool is_in_run = false;
  for (std::size_t position = 0; position < stack.size(); ++position) {
    if (stack[position].mute) continue;
    const bool may_join = std::exchange(is_in_run, false);
    const ImageLayer* const image = image_in(stack[position]);
    const bool is_globe = shared.system == own_degrees;
    if (image == nullptr ||
        (is_globe ? image->placement.position || image->placement.size : !image->placement.is_default()))
      continue;
    const Result<SharedRaster> stored = load_first(*image, loader);
    if (!stored || !(*stored)->place) continue;
    if (shared.system.empty()) shared.system = (*stored)->place->system;
    const Result<std::vector<SharedRaster>> tiles = load_tiles(*image, loader, shared);
    is_in_run = true;
    if (!tiles || !tiles->front()->place) {
      runs.push_back({{position}, {*stored}, tiles.map([](const auto&) {})});
      continue;
    }
    if (!may_join || tiles->size() > 1 || !are_read_alike(stack[runs.back().positions[0]], stack[position]) ||
        !runs.back().has_room_for(*tiles->front()))
      runs.emplace_back();
    runs.back().positions.push_back(position);
    runs.back().tiles.insert(runs.back().tiles.end(), tiles->begin(), tiles->end());
    if (!has_first_map) shared.longitudes = imagery::longitudes_of(runs.front().tiles);
  }
  std::vector<TileRun> kept;
  for (TileRun& run : runs) {
    if (run.is_scattered()) {
      for (std::size_t i = 0; i < run.tiles.size(); ++i) kept.push_back({{run.positions[i]}, {run.tiles[i]}});
    } else {
      kept.push_back(std::move(run));
    }
  }
  return kept;
}

/// Lays out the stacks of a recipe one by one, relative to the first map among them.
class MapPlanner {
 public:
  MapPlanner(const Space& space, const Loader& loader) : space_(space), loader_(loader) {
    if (space.radius == 0) return;
    shared_.system = own_degrees;
    layout.frame = {.down = {0, 1}, .is_degrees = true};
  }

  void add(const Stack& stack, const Path& path, bool is_heights) {
    for (const TileRun& run : runs_in(stack, loader_, shared_)) {
      const Layer& layer = stack[run.positions[0]];
      MapLayout::Entry entry{run.status.and_then([&] { return imagery::mosaic_of(run.tiles); })};
      if (entry.raster) place(entry, layer, is_heights);
      for (const std::size_t position : run.positions)
        layout.layers[(path / position).text()] = std::exchange(entry, {SharedRaster()});
    }
  }

  /// Where every map of the heights has a placement, the others follow the first of those.
  void follow_a_stamp(const Stack& heights) {
    for (const Layer& layer : heights) {
      const ImageLayer* const image = image_in(layer);
      if (layout.frame || image == nullptr || image->placement.repeat != imagery::Repeat::none) continue;
      const Result<SharedRaster> raster = load_tiles(*image, loader_).and_then(imagery::mosaic_of);
      if (raster && (*raster)->place) set_first(*raster, image->placement);
    }
  }

  MapLayout layout;

 private:
  void set_first(const SharedRaster& raster, const imagery::PlacementSettings& placement) {
    first_ = raster;
    is_first_placed_ = !placement.is_default();
    layout.frame = frame_under(placement, *raster, space_);
    const double metres_in_a_cell = length(DVec3(raster->place->across, 0)) / length(DVec3(layout.frame->across, 0));
    layout.is_true_to_scale = raster->cell && std::fabs(metres_in_a_cell / raster->cell->x - 1) < 0.01;
    if (shared_.system.empty()) shared_.system = raster->place->system;
    shared_.longitudes = imagery::longitudes_of(std::span(&raster, 1));
  }

  void place(MapLayout::Entry& entry, const Layer& layer, bool is_heights) {
    const Raster& raster = **entry.raster;
    if (space_.radius > 0) {
      entry.follows_coordinates = raster.place->is_degrees;
      return;
    }
    if (!first_) return set_first(*entry.raster, {});
    const PixelBox whole = box_in(*first_->place, *first_);
    const PixelBox own = box_in(*first_->place, raster);
    const bool is_apart = shared_area(whole, own) == 0;
    // Coordinates in no known system say nothing about a map that they do not touch.
    if (is_apart && (raster.place->system.empty() || first_->place->system.empty())) return;
    const DVec2 low = own.low - whole.low;
    const DVec2 high = own.high - whole.high;
    const bool has_same_extent =
        std::max({std::fabs(low.x), std::fabs(low.y), std::fabs(high.x), std::fabs(high.y)}) < 0.05;
    entry.follows_coordinates = !has_same_extent || is_first_placed_;
    entry.is_outside = is_apart;
    const ImageLayer& image = *image_in(layer);
    entry.doubles_heights = is_heights && !is_apart && !has_same_extent && raster.is_metres && first_->is_metres &&
                            !layer.blend && !image.amplitude && !image.range;
  }

  const Space& space_;
  const Loader& loader_;
  SharedCoordinates shared_;
  SharedRaster first_;
  bool is_first_placed_ = false;
};

}  // namespace

MapLayout lay_out_maps(const Stack& heights, const NamedStacks& fields, const Space& space, const Loader& loader) {
  if (space.box) return {};
  MapPlanner planner(space, loader);
  planner.add(heights, Path{{"height"}}, true);
  planner.follow_a_stamp(heights);
  for (const auto& [name, stack] : fields) planner.add(stack, Path{{"fields", name}}, false);
  return std::move(planner.layout);
}

std::optional<ImageSize> first_image(const Stack& stack, const Loader& loader) {
  for (const Layer& layer : stack) {
    const ImageLayer* const image = image_in(layer);
    if (image == nullptr || !image->placement.is_default()) continue;
    const Result<SharedRaster> raster = load_first(*image, loader);
    if (!raster) break;
    if (!(*raster)->place) return ImageSize{(*raster)->width(), (*raster)->rows(), (*raster)->cell};
    SharedCoordinates shared;
    const std::vector<SharedRaster> tiles = runs_in(stack, loader, shared).front().tiles;
    const PixelBox box = box_around(tiles);
    if (tiles.size() == 1) return ImageSize{(*raster)->width(), (*raster)->rows(), (*raster)->cell};
    return ImageSize{static_cast<std::size_t>(box.high.x - box.low.x), static_cast<std::size_t>(box.high.y - box.low.y),
                     imagery::mosaic_cell(tiles)};
  }
  return std::nullopt;
}

}  // namespace knoll
