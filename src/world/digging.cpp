#include "world/digging.hpp"

#include "base/float_mode.hpp"
#include "voxel/brushwork.hpp"
#include "voxel/pieces.hpp"
#include "world/edits.hpp"
#include "world/volume.hpp"

namespace knoll {
namespace {

/// Without what its shape and action do not use, so that it is the same after a trip through a log.
Brush plain(const Brush& brush) {
  Brush kept{
      .action = brush.action, .shape = brush.shape, .position = brush.position, .removes_loose = brush.removes_loose};
  if (brush.action != Brush::Action::dig) kept.material = brush.material;
  if (brush.shape == Brush::Shape::capsule) kept.end = brush.end;
  if (brush.shape == Brush::Shape::box) {
    kept.size = brush.size;
    kept.rotation = brush.rotation;
  } else {
    kept.radius = brush.radius;
  }
  return kept;
}

/// Cubes that together cover a box, and little else.
void add_changes(const World& world, const VoxelBox& box, std::vector<Ball>& changes) {
  const VoxelGrid grid{box};
  const int shortest = static_cast<int>(std::min({grid.along(0), grid.along(1), grid.along(2)}));
  const int longest = static_cast<int>(std::max({grid.along(0), grid.along(1), grid.along(2)}));
  const int side = longest <= shortest + 2 ? longest : std::max(shortest, longest / 8);
  const auto last = [&](std::size_t axis) { return (box.high[axis] - box.low[axis]) / side; };
  const double half = (side - 1) / 2.0;
  VoxelBox{{0, 0, 0}, {last(0), last(1), last(2)}}.for_each([&](const Voxel& cube) {
    const auto middle = [&](std::size_t axis) {
      return std::min(box.low[axis] + cube[axis] * side + half, box.high[axis] - half);
    };
    changes.push_back(
        {world.volume()->space().point_at(DVec3(middle(0), middle(1), middle(2))) * world.settings().world_scale,
         half * world.domain().spacing(0)});
  });
}

/// Adds up what each voxel lost or gained.
void weigh(const World& world, const Slab& slab, std::span<const float> before, const VoxelBox& changed, Dug& dug,
           Scratch& scratch) {
  const VoxelSpace& space = world.volume()->space();
  const double side = world.domain().spacing(0);
  const VoxelGrid& grid = slab.grid;
  const Buffer<> natural = world.volume()->voxels().read(grid.box, scratch);
  std::vector<DVec3> points;
  std::vector<Crossing> voxels;  // Each from a voxel to itself, whose share is what it lost.
  const auto settle = [&] {
    const Paint paint = paint_vertices(world, {points, voxels, {natural.data(), grid.strides()}, nullptr}, scratch);
    for (std::size_t i = 0; i < voxels.size() * dug.removed.size(); ++i) {
      const std::size_t voxel = i / dug.removed.size();
      const std::size_t material = i % dug.removed.size();
      dug.removed[material] +=
          side * side * side * voxels[voxel].share * paint.weights[voxel * paint.stride + material] / 255;
    }
    points.clear();
    voxels.clear();
  };
  changed.for_each([&](const Voxel& at) {
    const std::size_t i = grid.index_of(at);
    const float lost = fullness(before[i], space.spacing) - fullness(slab.density[i], space.spacing);
    if (lost < 0) dug.added -= side * side * side * lost;
    if (lost <= 0) return;
    if (slab.coats[i] != Brick::bare) {
      dug.removed[slab.coats[i]] += side * side * side * lost;
      return;
    }
    points.push_back(space.point_at(at));
    voxels.push_back({static_cast<std::int32_t>(i), static_cast<std::int32_t>(i), lost});
    if (points.size() == 8192) settle();
  });
  if (!points.empty()) settle();
}

/// Most digs leave all around them joined within their own box, and need no search.
void find_loose(const World& world, const std::vector<std::vector<Voxel>>& suspects, bool are_removed, Edits& edits,
                std::vector<VoxelBox>& changed, Dug& dug, Scratch& scratch) {
  const VoxelSpace& space = world.volume()->space();
  const double scale = world.settings().world_scale;
  const double side = world.domain().spacing(0);
  PieceFinder finder(world.volume()->voxels(), edits.bricks);
  std::vector<Piece::Part> known;
  for (const std::vector<Voxel>& seeds : suspects) {
    for (const Piece& piece : finder.loose_among(seeds, scratch)) {
      if (std::ranges::count(known, piece.parts[0]) > 0) continue;
      known.push_back(piece.parts[0]);
      const VoxelBox around = piece.box.grown(1);
      dug.loose.push_back({static_cast<double>(piece.voxels) * side * side * side,
                           space.point_at(piece.centre()) * scale, space.point_at(around.low) * scale,
                           space.point_at(around.high) * scale});
      if (!are_removed) continue;
      finder.erase(piece, edits.bricks, scratch);
      changed.push_back(piece.box);
    }
  }
}

void find_undermined(const World& before, std::span<const VoxelBox> changed, Dug& dug, Scratch& scratch) {
  for (std::size_t rule = 0; rule < before.rules().size(); ++rule) {
    const double reach = length(before.rules()[rule].footprint.value_or(DVec2(0))) / 2 / before.domain().spacing(0);
    for (const VoxelBox& box : changed) {
      for (const Object& object :
           objects_among(before, rule, box.grown(static_cast<int>(std::min(reach, 4096.0)) + 1), scratch)) {
        if (!is_standing(dug.world, object, scratch) && std::ranges::count(dug.undermined, object.id, &Object::id) == 0)
          dug.undermined.push_back(object);
      }
    }
  }
}

}  // namespace

Result<Dug> with_brush(const World& world, const Brush& brush, Scratch& scratch) {
  const ExactFloatMode mode;
  if (world.has_heights())
    return failure("this world has no voxels to dig", "only a recipe of kind = \"volume\" has them");
  const Volume& volume = *world.volume();
  const Result<Mark> mark = mark_of(plain(brush), volume.space(), world.settings().world_scale, world.palette().size());
  if (!mark) return failure(mark);
  Dug dug{.world = world, .removed = std::vector<double>(world.palette().size())};
  if (mark->box.is_empty()) return dug;

  Slab slab(volume.voxels(), world.edits().bricks, mark->box.grown(1), scratch);
  const std::vector<float> before(slab.density.begin(), slab.density.end());
  const std::optional<VoxelBox> touched = apply(*mark, volume.space(), slab, scratch);
  if (!touched) return dug;
  Edits edits = world.edits();
  slab.store(volume.voxels(), *touched, edits.bricks, scratch);
  weigh(world, slab, before, *touched, dug, scratch);
  std::vector<VoxelBox> changed{*touched};
  if (brush.action == Brush::Action::dig)
    find_loose(world, splits(Labels(slab.grid, before), Labels(slab.grid, slab.density)), brush.removes_loose, edits,
               changed, dug, scratch);

  dug.world = world.with(edits);
  find_undermined(world, changed, dug, scratch);
  std::vector<Ball> changes;
  for (const VoxelBox& box : changed) add_changes(world, box, changes);
  // They stay away even if the ground comes back.
  for (const Object& object : dug.undermined) {
    edits.removed.set(object.id, true);
    changes.push_back({object.position, 0});
  }
  edits.history.add(plain(brush), std::move(changes));
  dug.world = world.with(std::move(edits));
  return dug;
}

}  // namespace knoll
