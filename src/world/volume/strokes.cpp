#include "world/volume/strokes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "place/rule.hpp"
#include "voxel/pieces.hpp"
#include "voxel/voxel_brush.hpp"

namespace knoll {
namespace {

void drop_crumbs(const Voxels& voxels, Bricks& bricks, double volume, const Jobs& jobs, Diagnostics& faults) {
  PieceFinder finder(voxels, bricks);
  const Result<std::vector<Piece>> pieces = finder.all(jobs);
  if (!pieces) {
    faults.push_back(pieces.error()[0]);
    return;
  }
  std::int64_t largest = 0;
  for (const Piece& piece : *pieces) largest = std::max(largest, piece.voxels);
  Scratch scratch;
  const double side = voxels.space().spacing;
  for (const Piece& piece : *pieces) {
    if (piece.voxels < largest && static_cast<double>(piece.voxels) * side * side * side < volume)
      finder.erase(piece, bricks, scratch);
  }
}

}  // namespace

Bricks apply_strokes(const Voxels& voxels, const VolumeSettings& settings, const Names& materials, const Jobs& jobs,
                     Diagnostics& faults) {
  Bricks bricks;
  Scratch scratch;
  for (std::size_t index = 0; index < settings.strokes.size(); ++index) {
    const BrushSettings& stroke = settings.strokes[index];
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
    const Result<VoxelBrush> placed =
        check_brush(brush, materials.size()).and_then([&] { return voxel_brush(brush, voxels.space()); });
    if (!placed) {
      faults.push_back({placed.error()[0].message, placed.error()[0].hint, path});
    } else if (placed->box.is_empty()) {
      faults.push_back({.message = "this stroke is outside the volume",
                        .hint = "the box is centred on (0, 0, 0)",
                        .path = path,
                        .severity = Severity::warning});
    } else if (!has_errors(faults)) {
      Slab slab(voxels, bricks, placed->box, scratch);
      if (const std::optional<VoxelBox> changed = apply(*placed, voxels.space(), slab, scratch))
        slab.store(voxels, *changed, bricks, scratch);
    }
  }
  if (settings.crumbs > 0 && !has_errors(faults)) drop_crumbs(voxels, bricks, settings.crumbs, jobs, faults);
  return bricks;
}

}  // namespace knoll
