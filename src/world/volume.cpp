#include "world/volume.hpp"

#include <fmt/format.h>

#include "base/exact.hpp"
#include "voxel/brushwork.hpp"
#include "voxel/pieces.hpp"

namespace knoll {
namespace {

DVec3 point_of(const Positions& points, std::size_t i) {
  return {points.axes[0][i], points.axes[1][i], points.axes[2][i]};
}

Ball ball_around(const Positions& positions) {
  DVec3 low;
  DVec3 high;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [least, most] = std::ranges::minmax(positions.axes[static_cast<std::size_t>(axis)]);
    low[axis] = least;
    high[axis] = most;
  }
  return {(low + high) / 2.0, length(high - low) / 2};
}

Voxels::Shape levelled(const Field& field, const Towns& towns) {
  return [field, &towns](const Positions& positions, std::span<float> out, Scratch& scratch) {
    field.sample(positions, out, scratch);
    if (out.empty() || towns.is_empty() || !towns.touches(ball_around(positions))) return;
    const OwnedPositions points = to_points(positions, scratch);
    for (std::size_t i = 0; i < out.size(); ++i) {
      const TownGrade grade = towns.grade(point_of(points, i));
      if (grade.weight > 0) out[i] = static_cast<float>(mix<double>(out[i], grade.rise, grade.weight));
    }
  };
}

}  // namespace

Volume::Volume(std::shared_ptr<const Density> density, const Towns& towns, const Settings& settings,
               const Names& materials, const Jobs& jobs, Diagnostics& faults)
    : density_(std::move(density)),
      towns_(&towns),
      scale_(settings.world_scale),
      voxels_(voxel_space_of(settings), levelled(density_->field, towns)) {
  apply_strokes(settings, materials, faults);
  if (settings.volume.crumbs > 0 && !has_errors(faults)) drop_crumbs(settings.volume.crumbs, jobs, faults);
}

void Volume::apply_strokes(const Settings& settings, const Names& materials, Diagnostics& faults) {
  Scratch scratch;
  for (std::size_t index = 0; index < settings.volume.strokes.size(); ++index) {
    const BrushSettings& stroke = settings.volume.strokes[index];
    const Path path = Path{{"volume", "strokes"}} / index;
    const auto material = stroke.material.empty() ? materials.begin() : std::ranges::find(materials, stroke.material);
    if (material == materials.end()) {
      faults.push_back({fmt::format("there is no material named '{}'", stroke.material),
                        suggest(stroke.material, materials), path / "material"});
      continue;
    }
    if (stroke.shape == Brush::Shape::capsule && !stroke.end) {
      faults.push_back({"a capsule needs an 'end'", "write end = [x, y, z]", path / "shape"});
      continue;
    }
    const std::array axes = Solid::turned(stroke.rotation);
    const Brush brush{.action = stroke.action,
                      .shape = stroke.shape,
                      .position = vector_of(stroke.position),
                      .end = vector_of(stroke.end.value_or(Axes{})),
                      .radius = stroke.radius,
                      .size = vector_of(stroke.size),
                      .rotation = rotation_of(axes[0], axes[1], {}),
                      .material = static_cast<std::uint32_t>(material - materials.begin())};
    const Result<Mark> mark = mark_of(brush, space(), 1, materials.size());
    if (!mark) {
      faults.push_back({mark.error()[0].message, mark.error()[0].hint, path});
    } else if (mark->box.is_empty()) {
      faults.push_back({.message = "this stroke is outside the volume",
                        .hint = "the box is centred on (0, 0, 0)",
                        .path = path,
                        .severity = Severity::warning});
    } else if (!has_errors(faults)) {
      Slab slab(voxels_, strokes_, mark->box, scratch);
      if (const std::optional<VoxelBox> changed = apply(*mark, space(), slab, scratch))
        slab.store(voxels_, *changed, strokes_, scratch);
    }
  }
}

void Volume::drop_crumbs(double volume, const Jobs& jobs, Diagnostics& faults) {
  PieceFinder finder(voxels_, strokes_);
  const Result<std::vector<Piece>> pieces = finder.all(jobs);
  if (!pieces) {
    faults.push_back(pieces.error()[0]);
    return;
  }
  std::int64_t largest = 0;
  for (const Piece& piece : *pieces) largest = std::max(largest, piece.voxels);
  Scratch scratch;
  const double side = space().spacing;
  for (const Piece& piece : *pieces) {
    if (piece.voxels < largest && static_cast<double>(piece.voxels) * side * side * side < volume)
      finder.erase(piece, strokes_, scratch);
  }
}

Surface Volume::surface_at(const Positions& points, std::span<const Vec3> normals, std::span<const float> depths,
                           Scratch& scratch) const {
  const std::size_t count = points.size();
  const Bearings bearings = bearings_at(density_->solids, points, scratch);
  Surface surface{std::vector<DVec3>(count), std::vector<Vec3>(count), std::vector<Vec3>(count), {}};
  for (std::vector<float>& trait : surface.traits) trait.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    surface.positions[i] = point_of(points, i) * scale_;
    surface.ups[i] = {bearings.ups[0][i], bearings.ups[1][i], bearings.ups[2][i]};
    surface.normals[i] = unit(normals[i], surface.ups[i]);
    surface.traits.of(Trait::altitude)[i] = 0 - bearings.depths[i];
    surface.traits.of(Trait::slope)[i] = static_cast<float>(acos_degrees(dot(surface.normals[i], surface.ups[i])));
    surface.traits.of(Trait::depth)[i] = std::max(0.0F, depths[i]);
  }
  if (count == 0 || towns_->is_empty() || !towns_->touches(ball_around(points))) return surface;
  for (std::size_t i = 0; i < count; ++i) {
    const TownGrade grade = towns_->grade(point_of(points, i));
    surface.traits.of(Trait::pads)[i] = grade.pads;
    surface.traits.of(Trait::lanes)[i] = grade.roads;
  }
  return surface;
}

}  // namespace knoll
