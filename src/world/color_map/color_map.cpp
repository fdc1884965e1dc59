#include "world/color_map/color_map.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/exact.hpp"
#include "base/float_mode.hpp"
#include "world/color_map/map_ground.hpp"
#include "world/query/queries.hpp"

namespace knoll {
namespace {

constexpr std::size_t map_tile_side = 128;
constexpr std::size_t most_map_pixels_a_side = 16'384;

/// The items that may reach each tile, with the tiles row by row.
std::vector<std::vector<const MapItem*>> items_by_tile(const MapView& view, std::span<const MapItem> items) {
  const DVec2 size(view.width, view.rows);
  const std::size_t across = (view.width + map_tile_side - 1) / map_tile_side;
  std::vector<std::vector<const MapItem*>> lists(across * ((view.rows + map_tile_side - 1) / map_tile_side));
  const auto tile_at = [&](const DVec2& pixel, int axis) {
    return static_cast<std::size_t>(std::clamp(pixel[axis], 0.0, size[axis] - 1)) / map_tile_side;
  };
  for (const MapItem& item : items) {
    const DVec2 middle = view.project(item.pose.position);
    const DVec2 half = view.pixels_a_metre(item.pose.position) * item.reach;
    for (const double copy : {0.0, -size.x, size.x}) {
      const DVec2 low = middle - half + DVec2(copy, 0);
      const DVec2 high = middle + half + DVec2(copy, 0);
      if ((copy != 0 && !view.wraps()) || high.x < 0 || high.y < 0 || low.x > size.x || low.y > size.y) continue;
      for (std::size_t row = tile_at(low, 1); row <= tile_at(high, 1); ++row) {
        for (std::size_t column = tile_at(low, 0); column <= tile_at(high, 0); ++column)
          lists[row * across + column].push_back(&item);
      }
    }
  }
  return lists;
}

}  // namespace

Status check_color_map(const World& world, const ColorMapRequest& request) {
  if (std::min(request.width, request.rows) < 1 || std::max(request.width, request.rows) > most_map_pixels_a_side) {
    return failure(fmt::format("a map cannot be {} by {} pixels", request.width, request.rows),
                   fmt::format("each side must be from 1 to {}", most_map_pixels_a_side));
  }
  if (std::isnan(request.ceiling)) return failure("a map's 'ceiling' is not a number");
  if (!request.area) {
    if (world.abilities().is_endless) return failure("an endless world has no map of the whole", "give an area");
    return {};
  }
  const auto& [centre, size] = *request.area;
  const double least = world.domain().spacing(0) / 1000;
  // A side that is not a number fails the check of the corners.
  if (size.x < least || size.y < least) {
    return failure(fmt::format("an area of {:g} by {:g} m cannot be used", size.x, size.y),
                   fmt::format("each side must be at least {:g} m", least));
  }
  const DVec3 half(size.x / 2, 0, size.y / 2);
  return check_points(world, std::array{centre, centre - half, centre + half});
}

Result<Image> color_map(const World& world, const ColorMapRequest& request, std::span<const Material> materials,
                        const Jobs& jobs) {
  const ExactFloatMode mode;
  const MapView view(world, request);
  const MeanColors colors(materials);
  const Result<MapItems> gathered = gather_map_items(world, view, colors, jobs);
  if (!gathered) return failure(gathered);
  const std::vector<std::vector<const MapItem*>> items = items_by_tile(view, gathered->items);
  std::optional<MapGround> ground;
  if (world.abilities().has_maps) ground.emplace(world, view, colors, gathered->canopies);

  Image image(view.width, view.rows, 4);
  const std::vector<Window> windows = Sheet{view.width, view.rows}.windows(map_tile_side, 0);
  const Status status = jobs.for_each("Drawing", windows.size(), [&](std::size_t index, Scratch& scratch) {
    MapTile tile(view, world.domain(), windows[index]);
    if (ground) tile.ground = ground->colors_in(tile.window, scratch);
    for (const MapItem* item : items[index]) tile.draw(*item);
    tile.finish(image);
  });
  return status.map([&] { return std::move(image); });
}

}  // namespace knoll
