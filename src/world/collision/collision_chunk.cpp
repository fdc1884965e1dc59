#include "world/collision/collision_chunk.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/float_mode.hpp"
#include "mesh/grid_mesh.hpp"
#include "world/collision/road_collision.hpp"
#include "world/collision/voxel_collision.hpp"
#include "world/domain/bounds.hpp"
#include "world/heights/height_ground.hpp"
#include "world/stages.hpp"
#include "world/tiles/tile_map.hpp"

namespace knoll {
namespace {

/// A height field collides with the very triangles that are drawn, since a regular grid has no slivers.
void add_height_collision(const HeightGround& ground, Chunk& chunk, Scratch& scratch) {
  const HeightDomain& domain = ground.domain();
  const Sheet sheet = domain.sheet(chunk.key, chunk_cells);
  const OwnedPositions positions = sheet.positions(sheet.whole(), scratch);
  chunk.heights = Grid<float>(sheet.width, sheet.rows);
  ground.levelled().altitudes(positions, chunk.heights.values, scratch);
  const Buffer<DVec3> points = scratch.take<DVec3>(positions.size());
  domain.lift(positions, chunk.heights.values, points, scratch.take<Vec3>(points.size()));
  if (const std::optional<DVec2> corner = far_corner(domain)) {
    for (DVec3& point : points) point = {std::min(point.x, corner->x), point.y, std::min(point.z, corner->y)};
  }
  chunk.origin = domain.anchor(points[points.size() / 2]);
  chunk.bounds = ball_around(points);
  chunk.ground.positions.resize(points.size());
  std::ranges::transform(points, chunk.ground.positions.begin(),
                         [&](const DVec3& point) { return Vec3(point - chunk.origin); });
  chunk.ground.indices = grid_triangles(chunk.heights);
  for (float& height : chunk.heights.values) height = static_cast<float>(domain.scale().to_game(height));
  trim_at_edges(domain, chunk);
}

void add_voxel_collision(const VoxelGround& ground, Chunk& chunk, Scratch& scratch) {
  chunk.origin = ground.domain().scale().to_game(ground.space().point_at(voxel_cells_of(chunk.key).low));
  chunk.bounds = {ground.domain().middle(chunk.key), 0};
  if (ground.is_void(chunk.key, scratch)) return;
  chunk.ground = voxel_collision_mesh(ground, chunk.key, scratch);
  if (!chunk.ground.positions.empty()) chunk.bounds = ball_around(chunk.points());
}

void add_finest_chunks(const Domain& domain, const DVec3& point, double distance, std::vector<ChunkKey>& found) {
  const Ball near{domain.anchor(point), distance};
  for (std::vector<ChunkKey> open = domain.roots(point, distance); !open.empty();) {
    const ChunkKey key = open.back();
    open.pop_back();
    if (!domain.has(key) || !domain.is_touched(key, near)) continue;
    if (key.level == 0) {
      found.push_back(key);
    } else {
      std::ranges::copy(domain.children(key), std::back_inserter(open));
    }
  }
}

}  // namespace

Chunk collision_chunk(const World& world, const ChunkKey& key, Scratch& scratch) {
  KNOLL_ASSERT(key.level == 0);
  const ExactFloatMode mode;
  Chunk chunk;
  chunk.key = key;
  if (world.abilities().has_voxels) {
    add_voxel_collision(world.voxels(), chunk, scratch);
  } else {
    add_height_collision(world.heights(), chunk, scratch);
  }
  if (world.ground().is_void(key, scratch)) return chunk;

  const CellBox box = world.domain().cells_of(key);
  for (std::size_t rule = 0; rule < world.rules().size(); ++rule) {
    if (!world.rules()[rule].collision_shapes.empty())
      std::ranges::copy(world.objects(rule, box, scratch), std::back_inserter(chunk.objects));
  }
  chunk.roads.mesh = road_collision_mesh(world, box, chunk.origin, scratch);
  if (const auto& cells = world.compiled().shape.cells) chunk.grids = cell_grids(*cells, world.ground(), key);
  Ball& bounds = chunk.bounds;
  for (const Object& object : chunk.objects)
    bounds.radius = std::max(bounds.radius, length(object.position - bounds.centre) + world.rules()[object.rule].reach);
  for (const DVec3 position : chunk.roads.mesh.positions)
    bounds.radius = std::max(bounds.radius, length(chunk.origin + position - bounds.centre));
  return chunk;
}

std::vector<ChunkKey> finest_chunks_near(const Domain& domain, const DVec3& point, const DVec3& way, double distance) {
  constexpr double most_steps = 4;
  const double step = std::max(distance, static_cast<double>(domain.cells()) * domain.spacing(0));
  const double travel = std::min(length(way), most_steps * step);
  const double steps = std::ceil(travel / step);
  std::vector<ChunkKey> found;
  for (double i = 0; i <= steps; ++i)
    add_finest_chunks(domain, point + unit(way) * (travel * i / std::max(steps, 1.0)), distance, found);
  return found;
}

}  // namespace knoll
