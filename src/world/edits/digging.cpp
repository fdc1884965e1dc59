#include "world/edits/digging.hpp"

#include <functional>
#include <set>

#include "base/assert.hpp"
#include "base/float_mode.hpp"
#include "base/limits.hpp"
#include "voxel/pieces.hpp"
#include "voxel/voxel_brush.hpp"
#include "world/edits/height_brush.hpp"
#include "world/query/queries.hpp"
#include "world/volume/voxel_ground.hpp"

namespace knoll {
namespace {

/// Resets the members that a brush's shape and action do not use, so that it compares equal after being saved to an
/// edit log and read back.
Brush canonical_brush(const Brush& brush) {
  Brush kept{
      .action = brush.action, .shape = brush.shape, .position = brush.position, .removes_loose = brush.removes_loose};
  if (brush.has_material()) kept.material = brush.material;
  if (brush.shape == Brush::Shape::capsule) kept.end = brush.end;
  if (brush.shape == Brush::Shape::box) {
    kept.size = brush.size;
    kept.rotation = brush.rotation;
  } else {
    kept.radius = brush.radius;
  }
  return kept;
}

Brush in_recipe_metres(Brush brush, const Scale& scale) {
  for (DVec3* vector : {&brush.position, &brush.end, &brush.size}) *vector = scale.to_recipe(*vector);
  brush.radius = scale.to_recipe(brush.radius);
  return brush;
}

/// Appends balls for `Domain::is_touched` that cover a box. Each stands for a cube, and a long box gets several small
/// ones, so that few chunks outside the box are generated again.
void add_changes(const World& world, const VoxelBox& box, std::vector<Change>& changes) {
  KNOLL_ASSERT(!box.is_empty());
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
    changes.emplace_back(world.scale().to_game(world.voxels().space().point_at(DVec3(middle(0), middle(1), middle(2)))),
                         half * world.domain().spacing(0));
  });
}

/// Adds the volume that each voxel lost or gained to `dug`. Losses are counted for each material.
void measure_volumes(const World& world, const Slab& slab, std::span<const float> before, const VoxelBox& changed,
                     BrushResult& dug, Scratch& scratch) {
  KNOLL_ASSERT(before.size() == slab.density.size());
  const VoxelSpace& space = world.voxels().space();
  const double side = world.domain().spacing(0);
  const VoxelGrid& grid = slab.grid;
  const Buffer<> natural = world.voxels().natural().read(grid.box, scratch);
  std::vector<DVec3> points;
  // Each crossing leads from a voxel to itself, and its `share` is the fraction that the voxel lost.
  std::vector<Crossing> voxels;
  const auto settle = [&] {
    const Paint paint = world.voxels().paint({points, voxels, {natural.data(), grid.strides()}, nullptr}, scratch);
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

/// Finds the rock that a dig has cut off, from the labels of its box, and erases it if `are_removed`. Most digs leave
/// the rock connected within that box, or cut off only crumbs that lie wholly in it, and need no wider search.
void find_loose(const World& world, const ComponentLabels& before, const ComponentLabels& after, bool are_removed,
                Edits& edits, std::vector<VoxelBox>& changed, BrushResult& dug, Scratch& scratch) {
  const VoxelSpace& space = world.voxels().space();
  const Scale& scale = world.scale();
  const double side = world.domain().spacing(0);
  PieceFinder finder(world.voxels().natural(), edits.bricks);
  std::vector<Piece::Part> known;
  for (const std::vector<Voxel>& seeds : splits(before, after)) {
    const std::optional<std::vector<Piece>> crumbs = loose_within(after, seeds);
    for (const Piece& piece : crumbs ? *crumbs : finder.loose_among(seeds, scratch)) {
      if (!crumbs) {
        if (std::ranges::count(known, piece.parts[0]) > 0) continue;
        known.push_back(piece.parts[0]);
      }
      const VoxelBox around = piece.box.grown(1);
      dug.loose.push_back({static_cast<double>(piece.voxels) * side * side * side,
                           scale.to_game(space.point_at(piece.centre())), scale.to_game(space.point_at(around.low)),
                           scale.to_game(space.point_at(around.high))});
      if (!are_removed) continue;
      finder.erase(piece, edits.bricks, scratch);
      changed.push_back(piece.box);
    }
  }
}

/// Where a brush has changed the ground.
struct BrushedPlaces {
  std::vector<Change> changes;
  /// Gives boxes that hold all places within so many cells of the change.
  std::function<std::vector<CellBox>(double cells)> boxes_within;
};

std::optional<BrushedPlaces> brush_voxels(const World& world, const Brush& brush, Edits& edits, BrushResult& dug,
                                          Scratch& scratch) {
  const VoxelGround& ground = world.voxels();
  const bool flattens = brush.action == Brush::Action::flatten;
  const DVec3 up = flattens ? ground.density().up_at(solid_of(brush).centre, scratch) : DVec3(0, 1, 0);
  const VoxelBrush placed = *voxel_brush(brush, ground.space(), up);
  if (placed.box.is_empty()) return std::nullopt;

  Slab slab(ground.natural(), edits.bricks, placed.box.grown(1), scratch);
  const std::vector<float> before(slab.density.begin(), slab.density.end());
  const std::optional<VoxelBox> touched = apply(placed, ground.space(), slab, scratch);
  if (!touched) return std::nullopt;
  slab.store(ground.natural(), *touched, edits.bricks, scratch);
  measure_volumes(world, slab, before, *touched, dug, scratch);
  std::vector<VoxelBox> changed{*touched};
  if (!brush.has_material()) {
    // Flattening both cuts and fills, and the search for loose pieces needs a state from which rock was only taken.
    std::vector<float> filled = before;
    for (std::size_t i = 0; flattens && i < filled.size(); ++i) filled[i] = std::max(filled[i], slab.density[i]);
    find_loose(world, ComponentLabels(slab.grid, filled), ComponentLabels(slab.grid, slab.density), brush.removes_loose,
               edits, changed, dug, scratch);
  }

  BrushedPlaces places;
  for (const VoxelBox& box : changed) add_changes(world, box, places.changes);
  places.boxes_within = [changed](double cells) {
    std::vector<CellBox> boxes(changed.size());
    std::ranges::transform(changed, boxes.begin(),
                           [&](const VoxelBox& box) { return cell_box_of(box.grown(static_cast<int>(cells) + 1)); });
    return boxes;
  };
  return places;
}

std::optional<BrushedPlaces> brush_heights(const World& world, const Brush& brush, Edits& edits, BrushResult& dug,
                                           Scratch& scratch) {
  const std::optional<Ball> feet = apply_to_heights(world, brush, edits, dug, scratch);
  if (!feet) return std::nullopt;
  return BrushedPlaces{
      changes_around(world, *feet), [&world, feet](double cells) {
        // A planet's low ground is as little as half as wide as its feet.
        const double spread = world.domain().curvature() > 0 ? widest_spread : 1;
        return boxes_of(rects_under(world, *feet, (cells + cell_diagonal) * spread * world.domain().cell()));
      }};
}

void find_undermined(const World& before, const BrushedPlaces& places, BrushResult& dug, Scratch& scratch) {
  std::set<std::uint64_t> found;
  for (std::size_t rule = 0; rule < before.rules().size(); ++rule) {
    const double reach = length(before.rules()[rule].footprint.value_or(DVec2(0))) / 2 / before.domain().spacing(0);
    for (const CellBox& box : places.boxes_within(std::min(reach, 4096.0))) {
      for (const Object& object : before.objects(rule, box, scratch)) {
        if (!dug.world.is_standing(object, scratch) && found.insert(object.id).second) dug.undermined.push_back(object);
      }
    }
  }
}

}  // namespace

Result<double> brush_share(const World& world, const Brush& brush) {
  const ExactFloatMode mode;
  if (const Status status = check_brush(brush, world.palette().size()); !status) return failure(status);
  const Brush scaled = in_recipe_metres(brush, world.scale());
  if (!world.abilities().has_voxels)
    return check_points(world, std::array{brush.position}).and_then([&] { return height_brush_share(world, scaled); });
  return voxel_brush(scaled, world.voxels().space()).map([](const VoxelBrush& placed) {
    const double most = limits::brush_voxels * limits::brush_voxels * limits::brush_voxels;
    return placed.box.is_empty() ? 0 : static_cast<double>(VoxelGrid{placed.box}.size()) / most;
  });
}

Result<BrushResult> with_brush(const World& world, const Brush& brush, Scratch& scratch) {
  const ExactFloatMode mode;
  if (const Result<double> share = brush_share(world, brush); !share) return failure(share);
  BrushResult dug{.world = world, .removed = std::vector<double>(world.palette().size())};
  Edits edits = world.edits();
  const auto brush_ground = world.abilities().has_voxels ? brush_voxels : brush_heights;
  std::optional<BrushedPlaces> places =
      brush_ground(world, in_recipe_metres(brush, world.scale()), edits, dug, scratch);
  if (!places) return dug;

  dug.world = world.with(edits);
  if (brush.action != Brush::Action::paint) find_undermined(world, *places, dug, scratch);
  // Undermined objects stay removed, even if a later fill restores their ground.
  for (const Object& object : dug.undermined) {
    edits.removed.set(object.id, true);
    places->changes.emplace_back(world.domain().anchor(object.position), 0);
  }
  dug.world = world.with(std::move(edits)).logged(canonical_brush(brush), std::move(places->changes));
  return dug;
}

}  // namespace knoll
