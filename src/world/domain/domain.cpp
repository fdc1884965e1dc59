#include "world/domain/domain.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace knoll {

WorldBounds Domain::bounds() const {
  const Space own = space();
  WorldBounds bounds{.radius = scale_.to_game(own.radius)};
  if (own.size) bounds.size = scale_.to_game(*own.size);
  if (own.box) bounds.box = scale_.to_game(*own.box);
  return bounds;
}

double Domain::coordinate_limit() const { return std::min(scale_.to_game(limits::coordinate), limits::coordinate); }

OwnedPositions Domain::project(std::span<const DVec3> points, Scratch& scratch) const {
  const Buffer<DVec3> places = scratch.take<DVec3>(points.size());
  std::ranges::transform(points, places.begin(), [&](const DVec3& point) { return scale_.to_recipe(point); });
  return positions_at(places, space().dimensions, scratch);
}

ChunkKey Domain::neighbour(const ChunkKey& key, Side side) const {
  const auto toward = [&](Side more, Side less) {
    return static_cast<int>(side == more) - static_cast<int>(side == less);
  };
  return {key.x + toward(Side::east, Side::west), key.y + toward(Side::above, Side::below),
          key.z + toward(Side::south, Side::north), key.level};
}

GroundRect Domain::recipe_area(const GroundRect& area) const {
  const double radius = space().radius;
  return {radius > 0 ? compass(area.centre).up * radius : scale_.to_recipe(DVec3(area.centre.x, 0, area.centre.z)),
          scale_.to_recipe(area.size)};
}

}  // namespace knoll
