#include "world/domain/height_domain.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "place/earthworks/plan_grid.hpp"

namespace knoll {

std::vector<ChunkKey> HeightDomain::children(const ChunkKey& key) const {
  const auto child = [&](int x, int z) { return ChunkKey{2 * key.x + x, key.y, 2 * key.z + z, key.level - 1}; };
  return {child(0, 0), child(1, 0), child(0, 1), child(1, 1)};
}

ChunkKey HeightDomain::parent(const ChunkKey& key) const {
  return {floor_div(key.x, 2), key.y, floor_div(key.z, 2), key.level + 1};
}

DVec3 HeightDomain::middle(const ChunkKey& key) const { return scale().to_game(foot(cells_of(key).middle())); }

// The factor 0.8 is half of a square's diagonal (0.71 sides), with a margin.
bool HeightDomain::is_touched(const ChunkKey& key, const Ball& change) const {
  if (length(change.centre - middle(key)) >= change.radius + 0.8 * chunk_cells * spacing(key.level)) return false;
  // On its own face a chunk is a square, whose normals depend on one more of its cells all round. A chord is shorter
  // than its arc.
  const ChartPoint place = place_of(scale().to_recipe(change.centre));
  const double cells = change.radius * (1 + change.radius * curvature()) / (spacing(0) * layout().narrowest);
  return place.face != key.y || cells_of(key).grown(cells + std::ldexp(1.1, key.level)).contains(place);
}

CellBox HeightDomain::cells_of(const ChunkKey& key) const {
  const auto along = [&](std::int64_t index) {
    return Range{std::ldexp(static_cast<double>(index * chunk_cells), key.level),
                 std::ldexp(static_cast<double>((index + 1) * chunk_cells), key.level)};
  };
  return {{key.y, along(key.x), along(key.z)}};
}

std::vector<CellBox> HeightDomain::cells_under(const GroundRect& area) const {
  return boxes_of(area.cover(*this, space().radius));
}

std::vector<CellBox> HeightDomain::split(const CellBox& box, double side) const {
  const PlanGrid tiles(*this, side);
  std::vector<CellBox> parts;
  for (const PlanCell& cell : tiles.cells_under(box)) {
    const ChartRect tile = tiles.rect_of(cell);
    const ChartRect part{box.face,
                         {std::max(tile.u.low, box.u.low), std::min(tile.u.high, box.u.high)},
                         {std::max(tile.v.low, box.v.low), std::min(tile.v.high, box.v.high)}};
    if (part.u.width() > 0 && part.v.width() > 0) parts.push_back({part});
  }
  return parts;
}

Selection HeightDomain::select(const CellBox& box) const {
  const Ball ball = ball_over(box);
  return {ball, [this, box, ball](const DVec3& place) {
            // The cheap test against the ball rejects most places before the costly conversion to chart coordinates.
            const DVec3 under = foot_under(place);
            return ball.touches({under, 0}) && box.contains(place_of(under));
          }};
}

Spot HeightDomain::spot_at(const DVec3& point) const {
  DVec3 under = recipe_area({point}).centre;
  const std::optional<DVec2> size = space().size;
  if (size) under = {std::clamp(under.x, 0.0, size->x), 0, std::clamp(under.z, 0.0, size->y)};
  ChartPoint place = place_of(under);
  // The far edges of a map or a face belong to its last cells.
  if (size) {
    const DVec2 last = *size / cell() - 1e-3;
    place = {0, std::min(place.u, last.x), std::min(place.v, last.y)};
  }
  if (const double side = layout().face_cells; side > 0)
    place = {place.face, std::min(place.u, side - 1e-3), std::min(place.v, side - 1e-3)};
  return {place, under, {}};
}

}  // namespace knoll
