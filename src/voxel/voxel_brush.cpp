#include "voxel/voxel_brush.hpp"

#include <fmt/format.h>

#include "base/assert.hpp"
#include "base/limits.hpp"

namespace knoll {
namespace {

/// A brush also writes its distance into voxels up to this many outside it, so that normals on its surface are right.
constexpr int brush_margin = 2;

bool is_finite(const DVec3& point) { return length(point) <= 2 * limits::coordinate; }

/// The X, Y and Z axes rotated by a quaternion (x, y, z, w), which need not have unit length.
std::array<DVec3, 3> axes_of(const std::array<float, 4>& rotation) {
  const DVec3 axis(rotation[0], rotation[1], rotation[2]);
  const double w = rotation[3];
  const double factor = 2 / (dot(axis, axis) + w * w);
  std::array axes = Solid().axes;
  for (DVec3& v : axes) v += cross(axis, cross(axis, v) + v * w) * factor;
  return axes;
}

/// A box flattens to its own middle, a capsule to a ramp along its axis, and a sphere to the level.
DVec3 flattened_normal(const Brush& brush, const Solid& solid, const DVec3& up) {
  if (brush.shape == Brush::Shape::box) {
    const DVec3& axis = solid.axes[upright_axis(solid, up)];
    return dot(axis, up) < 0 ? -axis : axis;
  }
  const DVec3 tilted = up - solid.axes[1] * dot(up, solid.axes[1]);
  return solid.half.y > 0 && length(tilted) > 1e-3 ? unit(tilted) : up;
}

/// The greatest density that a voxel can be filled to, which keeps the surface closed at the sides of the volume.
float fullest_at(const Voxel& at, const VoxelSpace& space) {
  int room = limits::voxels_a_side;
  for (std::size_t axis = 0; axis < 3; ++axis) room = std::min({room, at[axis], space.cells[axis] - at[axis]});
  return static_cast<float>(room) * static_cast<float>(space.spacing);
}

}  // namespace

Solid solid_of(const Brush& brush) {
  if (brush.shape == Brush::Shape::box)
    return {Solid::Shape::box, brush.position, axes_of(brush.rotation), brush.size / 2.0};
  return Solid::capsule(brush.position, brush.shape == Brush::Shape::capsule ? brush.end : brush.position,
                        brush.radius);
}

std::size_t upright_axis(const Solid& solid, const DVec3& up) {
  return std::ranges::max(std::array<std::size_t, 3>{1, 0, 2}, {},
                          [&](std::size_t axis) { return std::fabs(dot(solid.axes[axis], up)); });
}

Status check_brush(const Brush& brush, std::size_t materials) {
  if (brush.material >= materials)
    return failure(fmt::format("there is no material {}", brush.material),
                   fmt::format("the world has {}, counted from 0", materials));
  if (!is_finite(brush.position))
    return failure("a brush's position is not finite, or is beyond the limit of coordinates");
  if (brush.shape == Brush::Shape::box) {
    if (!is_finite(brush.size) || !(std::min({brush.size.x, brush.size.y, brush.size.z}) > 0))
      return failure(fmt::format("a box's size must be over 0 along each axis, not ({:g}, {:g}, {:g})", brush.size.x,
                                 brush.size.y, brush.size.z));
    if (!std::ranges::all_of(axes_of(brush.rotation), is_finite))
      return failure("a box's rotation must be finite, and not zero", "(0, 0, 0, 1) leaves it unturned");
    return {};
  }
  if (const bool is_in_range = brush.radius > 0 && brush.radius <= limits::coordinate; !is_in_range)
    return failure(fmt::format("a brush's radius must be over 0, not {:g}", brush.radius));
  if (brush.shape == Brush::Shape::capsule && !is_finite(brush.end))
    return failure("a capsule's end is not finite, or is beyond the limit of coordinates");
  return {};
}

Result<VoxelBrush> voxel_brush(const Brush& brush, const VoxelSpace& space, const DVec3& up) {
  const Solid solid = solid_of(brush);
  const VoxelBox touched{space.cell_at(solid.centre - solid.reach()), space.cell_at(solid.centre + solid.reach())};
  const VoxelBox box =
      VoxelBox{touched.grown(brush_margin - 1).low, touched.grown(brush_margin).high}.within(space.whole());
  const double most = limits::brush_voxels * limits::brush_voxels * limits::brush_voxels;
  if (!box.is_empty() && static_cast<double>(VoxelGrid{box}.size()) > most) {
    return failure(
        fmt::format("the box around this brush holds {} voxels, over the limit of {:.0f}", VoxelGrid{box}.size(), most),
        "use several smaller ones");
  }
  return VoxelBrush{brush.action, static_cast<std::uint8_t>(brush.material), solid, box,
                    flattened_normal(brush, solid, up)};
}

std::optional<VoxelBox> apply(const VoxelBrush& brush, const VoxelSpace& space, Slab& slab, Scratch& scratch) {
  KNOLL_ASSERT(brush.box.is_empty() ||
               (slab.grid.box.contains(brush.box.low) && slab.grid.box.contains(brush.box.high)));
  const auto near = static_cast<float>(space.spacing);
  std::optional<VoxelBox> changed;
  for (int z = brush.box.low[2]; z <= brush.box.high[2]; ++z) {
    const VoxelGrid layer{{{brush.box.low[0], brush.box.low[1], z}, {brush.box.high[0], brush.box.high[1], z}}};
    const Buffer<DVec3> points = scratch.take<DVec3>(layer.size());
    const Buffer<> depths = scratch.take(layer.size());
    layer.box.for_each([&](const Voxel& at) { points[layer.index_of(at)] = space.point_at(at); });
    brush.solid.sample(positions_at(points, 3, scratch), depths, scratch);
    layer.box.for_each([&](const Voxel& at) {
      const float depth = depths[layer.index_of(at)];
      float& density = slab.density[slab.grid.index_of(at)];
      std::uint8_t& coat = slab.coats[slab.grid.index_of(at)];
      const std::pair before(density, coat);
      if (depth < -brush_margin * near) return;
      // Air and rock that are well clear of the surface stay as they are, so that a dig in the open changes nothing.
      const auto dig = [&](float inside) {
        if (density > -brush_margin * near) density = std::min(density, 0 - inside);
      };
      const auto fill = [&](float inside) {
        if (density < brush_margin * near) density = std::max(density, std::min(inside, fullest_at(at, space)));
      };
      if (brush.action == Brush::Action::dig) {
        dig(depth);
      } else if (brush.action == Brush::Action::fill) {
        if (density <= 0 && depth > -near) coat = brush.material;
        fill(depth);
      } else if (brush.action == Brush::Action::flatten) {
        const auto above = static_cast<float>(dot(points[layer.index_of(at)] - brush.solid.centre, brush.normal));
        if (above > -brush_margin * near) dig(std::min(depth, above));
        if (above < brush_margin * near) fill(std::min(depth, 0 - above));
      } else if (depth > 0 && density > -brush_margin * near) {
        coat = brush.material;
      }
      if (before != std::pair(density, coat)) changed = changed.value_or(VoxelBox{at, at}).joined({at, at});
    });
  }
  return changed;
}

}  // namespace knoll
