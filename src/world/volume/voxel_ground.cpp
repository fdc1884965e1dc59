// The surface of voxels as materials and the hash see it. Meshes, rays and scatter have files of their own.

#include "world/volume/voxel_ground.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "voxel/edited.hpp"

namespace knoll {

std::shared_ptr<const Ground> VoxelGround::with(Edits edits) const {
  // The cached voxels are levelled already, and would not follow a new earthwork.
  KNOLL_ASSERT(edits.earthworks.size() == edits_.earthworks.size());
  return std::make_shared<VoxelGround>(base_, std::move(edits));
}

Surface VoxelGround::surface_of(const Positions& points, std::span<const Vec3> normals, std::span<const float> depths,
                                Scratch& scratch) const {
  const std::size_t count = points.size();
  KNOLL_ASSERT(normals.size() == count && depths.size() == count);
  const SolidDepths bearings = solid_depths_at(density().solids, points, scratch);
  const Buffer<DVec3> places = points_at(points, scratch);
  const Scale scale = domain().scale();
  Surface surface{std::vector<DVec3>(count), std::vector<Vec3>(count), std::vector<Vec3>(count), {}};
  for (std::vector<float>& trait : surface.traits) trait.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    surface.positions[i] = scale.to_game(places[i]);
    surface.ups[i] = {bearings.ups[0][i], bearings.ups[1][i], bearings.ups[2][i]};
    surface.normals[i] = unit(normals[i], surface.ups[i]);
    surface.traits.of(Trait::altitude)[i] = 0 - bearings.depths[i];
    surface.traits.of(Trait::slope)[i] = static_cast<float>(acos_degrees(dot(surface.normals[i], surface.ups[i])));
    surface.traits.of(Trait::depth)[i] = std::max(0.0F, depths[i]);
  }
  if (edits_.earthworks.is_empty()) return surface;
  // The voxels are levelled already, so only the masks are kept.
  std::vector<float> unused(count);
  edits_.earthworks.level({.points = places,
                           .values = unused,
                           .pads = surface.traits.of(Trait::pads),
                           .lanes = surface.traits.of(Trait::lanes)},
                          scratch);
  return surface;
}

Surface VoxelGround::surface_at(std::span<const DVec3> points, Scratch& scratch) const {
  const OwnedPositions positions = domain().project(points, scratch);
  std::vector<float> depths(points.size());
  natural().sample(positions, depths, scratch);
  std::vector<float> beside(depths.size());
  std::vector<Vec3> normals(depths.size());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const float way : {-1.0F, 1.0F}) {
      natural().sample(shifted(positions, axis, way * space().spacing, scratch), beside, scratch);
      for (std::size_t i = 0; i < normals.size(); ++i) normals[i][static_cast<int>(axis)] -= way * beside[i];
    }
  }
  return surface_of(positions, normals, depths, scratch);
}

DVec3 VoxelGround::up_at(const DVec3& point, Scratch& scratch) const {
  return density().up_at(domain().scale().to_recipe(point), scratch);
}

/// The ground counts as dug where it has moved by over a tenth of a voxel.
bool VoxelGround::is_dug_at(const DVec3& point, Scratch& scratch) const {
  const DVec3 place = domain().scale().to_recipe(point);
  const VoxelBox cell{space().cell_at(place), space().cell_at(place)};
  const VoxelGrid grid{{cell.low, cell.grown(1).high}};
  // The array starts with an impossible density, so any value that `overlay` leaves unchanged is an unedited voxel.
  constexpr float untouched = 3e38F;
  std::array<float, 8> edited{};
  edited.fill(untouched);
  overlay(edits_.bricks, grid, edited, scratch);
  if (std::ranges::count(edited, untouched) == 8) return false;
  const Buffer<> before = natural().read(grid.box, scratch);
  const DVec3 within = space().voxel_at(place) - DVec3(cell.low[0], cell.low[1], cell.low[2]);
  double moved = 0;
  for (unsigned corner = 0; corner < 8; ++corner) {
    double share = edited[corner] == untouched ? 0 : 1;
    for (int axis = 0; axis < 3; ++axis) share *= (corner >> axis & 1U) != 0 ? within[axis] : 1 - within[axis];
    moved += share * (static_cast<double>(edited[corner]) - before[corner]);
  }
  return std::fabs(moved) > 0.1 * space().spacing;
}

std::vector<Voxel> VoxelGround::edited_cubes() const {
  std::vector<Voxel> cubes;
  space().whole().cubes(cube_shift).for_each([&](const Voxel& cube) {
    if (is_edited(edits_.bricks, voxels_of(cube, cube_shift))) cubes.push_back(cube);
  });
  return cubes;
}

/// The domain does not know where the surface is, so this adds chunks on the surface and at the recipe's strokes.
std::vector<ChunkKey> VoxelGround::sample_chunks() const {
  std::vector<ChunkKey> keys = domain().sample_chunks();
  const int top = keys[0].level;
  const std::vector<DVec3>& points = density().surface_points;
  for (std::size_t i = 0; i < std::min<std::size_t>(points.size(), 10); ++i)
    keys.push_back(domain().key_at(domain().scale().to_game(points[i]), std::clamp(static_cast<int>(i) - 7, 0, top)));
  const std::vector<Voxel> cubes = edited_cubes();
  for (std::size_t i = 0; i < cubes.size(); i += 1 + cubes.size() / 8) keys.push_back(key_of(cubes[i]));
  return keys;
}

void VoxelGround::hash_into(Digest& digest) const {
  digest.add(density().surface_points);
  digest.add(edited_cubes());
}

}  // namespace knoll
