#include "world/edits/brush_columns.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "place/earthworks/earthwork.hpp"
#include "voxel/voxel_brush.hpp"

namespace knoll {
namespace {

/// A vertex gets the mean of 4 by 4 columns round it, under a tent filter. With only its own column, the steep rim of a
/// round crater would follow the grid in steps. The weights of neighbouring vertices add up to 1, which keeps volumes.
constexpr std::array tap_offsets{-0.75, -0.25, 0.25, 0.75};
constexpr std::array tap_weights{0.125, 0.375, 0.375, 0.125};

DVec3 across(const DVec3& vector, const DVec3& axis) { return vector - axis * dot(vector, axis); }

/// The part of a line, whose direction may have any length, that is within `radius` of the origin.
std::optional<Range> within_radius(const DVec3& point, const DVec3& way, double radius) {
  const double speed = dot(way, way);
  if (speed < 1e-18) return std::nullopt;
  const double middle = -dot(point, way) / speed;
  const DVec3 nearest = point + way * middle;
  const double squared = (radius * radius - dot(nearest, nearest)) / speed;
  if (squared <= 0) return std::nullopt;
  return Range{middle - std::sqrt(squared), middle + std::sqrt(squared)};
}

/// Narrows a part of a line to where its coordinate along one axis is within `half` of 0.
std::optional<Range> within_slab(const std::optional<Range>& part, double start, double speed, double half) {
  if (!part || std::fabs(speed) < 1e-12) return std::fabs(start) < half ? part : std::nullopt;
  const double middle = -start / speed;
  const double reach = half / std::fabs(speed);
  const Range kept{std::max(part->low, middle - reach), std::min(part->high, middle + reach)};
  return kept.low < kept.high ? std::optional(kept) : std::nullopt;
}

std::optional<Range> joined(const std::optional<Range>& one, const std::optional<Range>& other) {
  if (!one || !other) return one ? one : other;
  return Range{std::min(one->low, other->low), std::max(one->high, other->high)};
}

}  // namespace

BrushColumns::BrushColumns(const Brush& brush, const HeightDomain& domain)
    : brush_(brush),
      domain_(domain),
      solid_(solid_of(brush)),
      radius_(domain.space().radius),
      cell_(domain.cell()),
      up_(domain.compass(solid_.centre).up),
      upright_(upright_axis(solid_, up_)) {
  double wide = 0;
  double deep = 0;
  for (const double x : {-1.0, 1.0}) {
    for (const double z : {-1.0, 1.0}) {
      const DVec3 corner =
          solid_.axes[0] * (x * solid_.half.x) + solid_.axes[1] * solid_.half.y + solid_.axes[2] * (z * solid_.half.z);
      wide = std::max(wide, length(across(corner, up_)) + solid_.rounding);
      deep = std::max(deep, std::fabs(dot(corner, up_)) + solid_.rounding);
    }
  }
  const auto half = [&](std::size_t next) { return solid_.half[static_cast<int>((upright_ + next) % 3)]; };
  bank_ = std::max(2 * cell_, (solid_.rounding + std::min(half(1), half(2))) / 2);
  if (radius_ == 0) {
    outline_ = {domain.foot_under(solid_.centre), wide};
    return;
  }
  // A planet's verticals meet at its centre, so a deep solid lies under a wider piece of the surface.
  spread_ = radius_ / std::max(length(solid_.centre) - deep, 1e-9 * radius_);
  outline_ = {up_ * radius_, std::min(wide * spread_, 1.5 * radius_)};
}

Ball BrushColumns::footprint() const {
  const double edge = brush_.action == Brush::Action::flatten ? cell_diagonal * cell_ + bank_ : 1.1 * cell_;
  const double reach = outline_.radius + edge * spread_;
  return {outline_.centre, radius_ > 0 ? std::min(reach, 1.5 * radius_) : reach};
}

double BrushColumns::altitude_of(const DVec3& point) const { return radius_ > 0 ? length(point) - radius_ : point.y; }

std::optional<Range> BrushColumns::inside(const DVec3& point, const DVec3& up) const {
  const auto clipped = [&](const std::optional<Range>& part, std::size_t axis) {
    return within_slab(part, dot(point, solid_.axes[axis]), dot(up, solid_.axes[axis]),
                       solid_.half[static_cast<int>(axis)]);
  };
  if (brush_.shape == Brush::Shape::box) return clipped(clipped(clipped(Range{-1e300, 1e300}, 0), 1), 2);
  if (brush_.shape == Brush::Shape::sphere) return within_radius(point, up, solid_.rounding);
  const DVec3& axis = solid_.axes[1];
  const DVec3 end = axis * solid_.half.y;
  return joined(
      joined(within_radius(point - end, up, solid_.rounding), within_radius(point + end, up, solid_.rounding)),
      clipped(within_radius(across(point, axis), across(up, axis), solid_.rounding), 1));
}

double BrushColumns::rise_to_level(const DVec3& point, const DVec3& up, double altitude) const {
  double rise = 0;
  double beyond = 0;
  if (brush_.shape == Brush::Shape::box) {
    const DVec3 normal = solid_.axes[upright_] * std::copysign(1.0, dot(solid_.axes[upright_], up_));
    rise = -dot(point, normal) / std::max(dot(up, normal), 0.1);
    const auto outside = [&](std::size_t axis) {
      return std::max(std::fabs(dot(point + up * rise, solid_.axes[axis])) - solid_.half[static_cast<int>(axis)], 0.0);
    };
    beyond = length(DVec2(outside((upright_ + 1) % 3), outside((upright_ + 2) % 3)));
  } else {
    const DVec3 end = brush_.shape == Brush::Shape::capsule ? brush_.end : brush_.position;
    const DVec3 path = across(end - brush_.position, up);
    const DVec3 from_start = across(point + (solid_.centre - brush_.position), up);
    const double along = dot(path, path) > 1e-6 * cell_ * cell_ ? saturate(dot(from_start, path) / dot(path, path)) : 0;
    rise = mix(altitude_of(brush_.position), altitude_of(end), along) - altitude;
    beyond = length(from_start - path * along) - brush_.radius;
  }
  return rise * ease(1 - (beyond - cell_diagonal * cell_) / bank_);
}

BrushColumns::Effect BrushColumns::effect_at(const DVec3& foot, double altitude) const {
  const Compass compass = domain_.compass(foot);
  if (dot(compass.up, up_) <= 0) return {};
  const DVec3 point = foot - solid_.centre + compass.up * altitude;
  if (brush_.action == Brush::Action::flatten) return {rise_to_level(point, compass.up, altitude)};

  Effect effect;
  std::optional<Range> all;
  for (std::size_t tap = 0; tap < 16; ++tap) {
    const DVec3 offset = (compass.east * tap_offsets[tap % 4] + compass.north * tap_offsets[tap / 4]) * cell_;
    const std::optional<Range> part = inside(point + offset, compass.up);
    if (!part) continue;
    const double weight = tap_weights[tap % 4] * tap_weights[tap / 4];
    if (brush_.action == Brush::Action::dig) {
      effect.rise -= weight * (std::min(part->high, 0.0) - std::min(part->low, 0.0));
    } else if (brush_.action == Brush::Action::paint) {
      effect.cover += weight;
      all = joined(all, part);
    } else if (part->high > 0) {
      effect.rise += weight * (part->high - std::max(part->low, 0.0));
      effect.cover += weight;
    }
  }
  // Paint reaches a little above and below its solid, so that it covers the crater that the same solid has dug.
  if (all) effect.cover *= saturate(2 - 2 * std::max(all->low, -all->high) / cell_);
  return effect;
}

}  // namespace knoll
