// Rays through voxels, which meet the same triangles as the finest chunks have.

#include "voxel/edited.hpp"
#include "world/volume/voxel_ground.hpp"

namespace knoll {
namespace {

/// A triangle of the finest mesh, and how far along a ray it lies. Lengths are voxels.
struct TriangleHit {
  double distance;
  Voxel cell;
  std::array<CellVertex, 3> corners;
};

DVec3 vector_of(const Voxel& voxel) { return {voxel[0], voxel[1], voxel[2]}; }

/// The first triangle on a short stretch of a ray.
std::optional<TriangleHit> hit_within(const VoxelGround& ground, const DVec3& origin, const DVec3& direction,
                                      const Range& stretch, Scratch& scratch) {
  const Voxels& voxels = ground.natural();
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
  if (!is_edited(ground.edits().bricks, corners) &&
      voxels.fill_of(cells.cubes(cube_shift), scratch) != Voxels::Fill::mixed)
    return {};
  const Slab slab(voxels, ground.edits().bricks, corners, scratch);
  std::optional<TriangleHit> nearest;
  cells.for_each([&](const Voxel& cell) {
    const std::vector<CellVertex> vertices =
        cell_triangles({&slab.density[slab.grid.index_of(cell)], slab.grid.strides()});
    for (std::size_t i = 0; i < vertices.size(); i += 3) {
      const auto distance = intersect(origin - vector_of(cell), direction,
                                      {vertices[i].position, vertices[i + 1].position, vertices[i + 2].position});
      if (distance && *distance >= 0 && *distance <= (nearest ? nearest->distance : stretch.high))
        nearest = TriangleHit{*distance, cell, {vertices[i], vertices[i + 1], vertices[i + 2]}};
    }
  });
  return nearest;
}

/// Paints the corners of the triangle as its chunk does.
GroundPoint ground_of(const VoxelGround& ground, const TriangleHit& hit, const DVec3& place, Scratch& scratch) {
  const VoxelBox cell{hit.cell, hit.cell};
  const Slab slab(ground.natural(), ground.edits().bricks, {cell.grown(1).low, cell.grown(2).high}, scratch);
  const Buffer<> natural = ground.natural().read(slab.grid.box, scratch);
  const std::size_t first = slab.grid.index_of(hit.cell);
  const std::vector<CellVertex> vertices = cell_triangles({&slab.density[first], slab.grid.strides()});
  std::array<DVec3, 3> points{};
  std::array<Crossing, 3> crossings{};
  for (std::size_t i = 0; i < 3; ++i) {
    points[i] = ground.space().point_at(vector_of(hit.cell) + hit.corners[i].position);
    crossings[i] = std::ranges::find(vertices, hit.corners[i].position, &CellVertex::position)->crossing;
  }
  const Paint paint =
      ground.paint({points, crossings, {&natural[first], slab.grid.strides()}, &slab.coats[first]}, scratch);
  const DVec3 at = ground.space().point_at(place);
  const DVec3 normal = cross(points[1] - points[0], points[2] - points[0]);
  const SolidDepths bearings =
      solid_depths_at(ground.density().solids, positions_at(std::span(&at, 1), 3, scratch), scratch);
  const Scale scale = ground.domain().scale();
  GroundPoint point{
      .position = scale.to_game(at), .normal = unit(normal), .altitude = scale.to_game(-bearings.depths[0])};
  const auto share = [&](std::size_t i) {
    return dot(cross(points[(i + 1) % 3] - at, points[(i + 2) % 3] - at), normal);
  };
  point.blend_materials(paint, {0, 1, 2}, DVec3(share(0), share(1), share(2)) / dot(normal, normal));
  return point;
}

std::optional<RayHit> cast_through_voxels(const VoxelGround& ground, const DVec3& origin, const DVec3& direction,
                                          double max_distance, Scratch& scratch) {
  constexpr double stride = 3;
  const VoxelSpace& space = ground.space();
  const double side = ground.domain().spacing(0);
  const DVec3 start = space.voxel_at(ground.domain().scale().to_recipe(origin));
  Range inside{0, max_distance / side};
  for (int axis = 0; axis < 3; ++axis) {
    const double end = space.cells[static_cast<std::size_t>(axis)];
    if (direction[axis] == 0 && (start[axis] < 0 || start[axis] > end)) return {};
    if (direction[axis] == 0) continue;
    const auto [near, far] = std::minmax({-start[axis] / direction[axis], (end - start[axis]) / direction[axis]});
    inside = {std::max(inside.low, near), std::min(inside.high, far)};
  }
  // The ray restarts where it enters the box, so that a distant origin costs no precision.
  const DVec3 entry = start + direction * inside.low;
  for (int step = 0; step * stride <= inside.width(); ++step) {
    const Range stretch{step * stride, std::min((step + 1) * stride, inside.width())};
    if (const std::optional<TriangleHit> hit = hit_within(ground, entry, direction, stretch, scratch))
      return RayHit{(inside.low + hit->distance) * side,
                    ground_of(ground, *hit, entry + direction * hit->distance, scratch)};
  }
  return {};
}

}  // namespace

Result<std::optional<RayHit>> VoxelGround::cast_ray(const DVec3& origin, const DVec3& direction, double max_distance,
                                                    Scratch& scratch) const {
  return cast_through_voxels(*this, origin, direction, max_distance, scratch);
}

std::vector<GroundPoint> VoxelGround::ground_at(std::span<const DVec3> points, Scratch& scratch) const {
  std::vector<GroundPoint> found(points.size());
  std::ranges::transform(points, found.begin(), [&](const DVec3& point) {
    const DVec3 up = up_at(point, scratch);
    // From within the rock, the first surface above faces up.
    const std::optional<RayHit> above = cast_through_voxels(*this, point, up, limits::coordinate, scratch);
    if (above && dot(DVec3(above->ground.normal), up) > 0) return above->ground;
    const std::optional<RayHit> below = cast_through_voxels(*this, point, -up, limits::coordinate, scratch);
    return below ? below->ground : GroundPoint{.position = point};
  });
  return found;
}

}  // namespace knoll
