#include "world/volume_queries.hpp"

#include "voxel/edited.hpp"
#include "world/edits.hpp"
#include "world/volume.hpp"

namespace knoll {
namespace {

/// A triangle of the finest mesh, and how far along a ray it lies. Lengths are voxels.
struct Strike {
  double distance;
  Voxel cell;
  std::array<CellVertex, 3> corners;
};

DVec3 vector_of(const Voxel& voxel) { return {voxel[0], voxel[1], voxel[2]}; }

/// The first triangle on a short stretch of a ray.
std::optional<Strike> strike_within(const World& world, const DVec3& origin, const DVec3& direction,
                                    const Range& stretch, Scratch& scratch) {
  const Voxels& voxels = world.volume()->voxels();
  const auto cell_at = [&](double distance, double nudge) {
    const Voxel cell = VoxelSpace{{0, 0, 0}, 1}.cell_at(origin + direction * distance + nudge);
    return VoxelBox{cell, cell};
  };
  const VoxelBox cells = cell_at(stretch.low, -1e-6)
                             .joined(cell_at(stretch.low, 1e-6))
                             .joined(cell_at(stretch.high, -1e-6))
                             .joined(cell_at(stretch.high, 1e-6))
                             .within({{0, 0, 0}, voxels.space().inner().high});
  if (cells.is_empty()) return {};
  const VoxelBox corners{cells.low, cells.grown(1).high};
  if (!is_edited(world.edits().bricks, corners) &&
      voxels.fill_of(cells.cubes(cube_shift), scratch) != Voxels::Fill::mixed)
    return {};
  const Slab slab(voxels, world.edits().bricks, corners, scratch);
  std::optional<Strike> nearest;
  cells.for_each([&](const Voxel& cell) {
    const std::vector<CellVertex> vertices =
        cell_triangles({&slab.density[slab.grid.index_of(cell)], slab.grid.strides()});
    for (std::size_t i = 0; i < vertices.size(); i += 3) {
      const auto distance = meeting(origin - vector_of(cell), direction,
                                    {vertices[i].position, vertices[i + 1].position, vertices[i + 2].position});
      if (distance && *distance >= 0 && *distance <= (nearest ? nearest->distance : stretch.high))
        nearest = Strike{*distance, cell, {vertices[i], vertices[i + 1], vertices[i + 2]}};
    }
  });
  return nearest;
}

/// Paints the corners of the triangle as its chunk does.
GroundPoint ground_of(const World& world, const Strike& strike, const DVec3& place, Scratch& scratch) {
  const Volume& volume = *world.volume();
  const VoxelBox cell{strike.cell, strike.cell};
  const Slab slab(volume.voxels(), world.edits().bricks, {cell.grown(1).low, cell.grown(2).high}, scratch);
  const Buffer<> natural = volume.voxels().read(slab.grid.box, scratch);
  const std::size_t first = slab.grid.index_of(strike.cell);
  const std::vector<CellVertex> vertices = cell_triangles({&slab.density[first], slab.grid.strides()});
  std::array<DVec3, 3> points{};
  std::array<Crossing, 3> crossings{};
  for (std::size_t i = 0; i < 3; ++i) {
    points[i] = volume.space().point_at(vector_of(strike.cell) + strike.corners[i].position);
    crossings[i] = std::ranges::find(vertices, strike.corners[i].position, &CellVertex::position)->crossing;
  }
  const Paint paint =
      paint_vertices(world, {points, crossings, {&natural[first], slab.grid.strides()}, &slab.coats[first]}, scratch);
  const DVec3 at = volume.space().point_at(place);
  const DVec3 normal = cross(points[1] - points[0], points[2] - points[0]);
  const Bearings bearings = bearings_at(volume.density().solids, positions_at(std::span(&at, 1), 3, scratch), scratch);
  const double scale = world.settings().world_scale;
  GroundPoint ground{.position = at * scale, .normal = unit(normal), .altitude = -bearings.depths[0] * scale};
  for (std::uint32_t material = 0; material < world.palette().size(); ++material) {
    double weight = 0;
    for (std::size_t i = 0; i < 3; ++i)
      weight += dot(cross(points[(i + 1) % 3] - at, points[(i + 2) % 3] - at), normal) *
                paint.weights[i * paint.stride + material];
    ground.weights[material] = static_cast<float>(std::max(weight / (255 * dot(normal, normal)), 0.0));
    if (ground.weights[material] > ground.weights[ground.material]) ground.material = material;
  }
  return ground;
}

}  // namespace

std::optional<RayHit> cast_through_voxels(const World& world, const DVec3& origin, const DVec3& direction,
                                          double max_distance, Scratch& scratch) {
  constexpr double stride = 3;
  const VoxelSpace& space = world.volume()->space();
  const double side = world.domain().spacing(0);
  const DVec3 start = space.voxel_at(origin / world.settings().world_scale);
  Range inside{0, max_distance / side};
  for (int axis = 0; axis < 3; ++axis) {
    const double end = space.cells[static_cast<std::size_t>(axis)];
    if (direction[axis] == 0 && (start[axis] < 0 || start[axis] > end)) return {};
    if (direction[axis] == 0) continue;
    const auto [near, far] = std::minmax({-start[axis] / direction[axis], (end - start[axis]) / direction[axis]});
    inside = {std::max(inside.low, near), std::min(inside.high, far)};
  }
  // The ray starts afresh where it enters the box, so that one from far away loses nothing.
  const DVec3 entry = start + direction * inside.low;
  for (int step = 0; step * stride <= inside.width(); ++step) {
    const Range stretch{step * stride, std::min((step + 1) * stride, inside.width())};
    if (const std::optional<Strike> strike = strike_within(world, entry, direction, stretch, scratch))
      return RayHit{(inside.low + strike->distance) * side,
                    ground_of(world, *strike, entry + direction * strike->distance, scratch)};
  }
  return {};
}

GroundPoint voxel_ground_at(const World& world, const DVec3& point, Scratch& scratch) {
  const DVec3 up = world.volume()->density().up_at(point / world.settings().world_scale, scratch);
  // From within the rock, the first surface above faces up.
  const std::optional<RayHit> above = cast_through_voxels(world, point, up, limits::coordinate, scratch);
  if (above && dot(DVec3(above->ground.normal), up) > 0) return above->ground;
  const std::optional<RayHit> below = cast_through_voxels(world, point, -up, limits::coordinate, scratch);
  return below ? below->ground : GroundPoint{.position = point};
}

Surface voxel_surface_at(const World& world, const Positions& points, Scratch& scratch) {
  const Volume& volume = *world.volume();
  std::vector<float> depths(points.size());
  volume.voxels().sample(points, depths, scratch);
  std::vector<float> beside(depths.size());
  std::vector<Vec3> normals(depths.size());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const float way : {-1.0F, 1.0F}) {
      volume.voxels().sample(shifted(points, axis, way * volume.space().spacing, scratch), beside, scratch);
      for (std::size_t i = 0; i < normals.size(); ++i) normals[i][static_cast<int>(axis)] -= way * beside[i];
    }
  }
  return volume.surface_at(points, normals, depths, scratch);
}

std::vector<Object> voxel_objects_in(const World& world, const Tract& tract, std::size_t rule, Scratch& scratch) {
  const VoxelSpace& space = world.volume()->space();
  const DVec3 half(tract.size.x / 2, limits::coordinate, tract.size.y / 2);
  std::vector<Object> objects =
      objects_among(world, rule, {space.cell_at(tract.centre - half), space.cell_at(tract.centre + half)}, scratch);
  std::erase_if(objects, [&](const Object& object) {
    return !tract.contains(object.position / world.settings().world_scale, world.domain(), 0);
  });
  return objects;
}

}  // namespace knoll
