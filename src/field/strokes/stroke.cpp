#include "field/strokes/stroke.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "base/limits.hpp"
#include "field/strokes/stroke_path.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/strokes/stroke.cpp"
#include <hwy/foreach_target.h>

#include "field/noise/stripes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

/// Raises `cover` to the brush's weight along one line. The weight is exactly 0 beyond the radius.
void cover_kernel(const Positions& points, Stroke::Point from, Stroke::Point to, double radius, float softness,
                  float strength, std::span<float> cover) {
  Vectors<3> line{splat(0), splat(0), splat(0)};
  for (std::size_t axis = 0; axis < points.dimensions; ++axis)
    line[axis] = splat(static_cast<float>((to[axis] - from[axis]) / radius));
  const Floats per_squared = splat(1) / at_least(dot(line, line), 1e-12F);
  const Doubles per_radius = hn::Set(double_tag, 1 / radius);
  for (std::size_t i = 0; i < cover.size(); i += lanes) {
    Vectors<3> offset{splat(0), splat(0), splat(0)};
    for (std::size_t axis = 0; axis < points.dimensions; ++axis) {
      const Coordinates at = load(points.axes[axis], i);
      const Doubles start = hn::Set(double_tag, from[axis]);
      offset[axis] = to_floats({(at.lower - start) * per_radius, (at.upper - start) * per_radius});
    }
    offset = added(offset, scaled(line, 0.0F - saturate(dot(offset, line) * per_squared)));
    const Floats weight = ease((1.0F - hn::Sqrt(dot(offset, offset))) * (1 / softness)) * strength;
    store(hn::Max(load(cover, i), weight), cover, i);
  }
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {
namespace {

HWY_EXPORT(cover_kernel);

}  // namespace

Params describe(StrokeSettings& stroke) {
  return {
      param("points", stroke.points)
          .limits(-limits::coordinate, limits::coordinate)
          .required()
          .help("The brush's path: [x, z] in metres, or on a planet [longitude, latitude] in degrees"),
      param("radius", stroke.radius)
          .limits(1e-6, 1e8)
          .slider(1, 500)
          .automatic()
          .help("In metres, 30 by default. On a planet in degrees of arc, 5 by default, so that it keeps its place"),
      param("softness", stroke.softness).limits(0, 1).help("The share of the radius over which the brush fades"),
      param("strength", stroke.strength).limits(0, 1).help("How far the brush does its work")};
}

Stroke::Stroke(const StrokeSettings& settings, const Space& space, const Path& path, Diagnostics& faults)
    : softness_(static_cast<float>(std::max(settings.softness, 1e-4))),
      strength_(static_cast<float>(settings.strength)) {
  const StrokePath line = path_of(settings, space, path, faults);
  radius_ = line.radius;
  for (const DVec3& point : line.points) points_.push_back({point.x, point.y, point.z});
}

void Stroke::add_footprint(std::size_t dimensions, std::vector<Ball>& balls) const {
  const auto point_of = [&](const Point& at) {
    return dimensions == 2 ? DVec3(at[0], 0, at[1]) : DVec3(at[0], at[1], at[2]);
  };
  for (std::size_t i = 0; i + 1 < points_.size(); ++i) {
    const DVec3 from = point_of(points_[i]);
    const DVec3 to = point_of(points_[i + 1]);
    const double count = std::min(std::floor(length(to - from) / radius_) + 1, 64.0);
    for (int piece = 0; piece < count; ++piece)
      balls.push_back({mix(from, to, (piece + 0.5) / count), 1.01 * radius_ + length(to - from) / (2 * count)});
  }
}

void apply_strokes(std::span<const Stroke> strokes, Batch& batch, std::span<float> values) {
  KNOLL_ASSERT(values.size() == batch.size());
  if (values.empty()) return;
  const std::size_t dimensions = batch.positions.dimensions;
  std::array<Range, 3> bounds;
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    const auto [low, high] = std::ranges::minmax(batch.positions.axes[axis]);
    bounds[axis] = {low, high};
  }
  const Buffer<> cover = batch.scratch.take(values.size());
  const Buffer<> paint = batch.scratch.take(values.size());
  for (const Stroke& stroke : strokes) {
    bool touched = false;
    for (std::size_t i = 0; i + 1 < stroke.points_.size(); ++i) {
      const Stroke::Point& from = stroke.points_[i];
      const Stroke::Point& to = stroke.points_[i + 1];
      bool is_near = true;
      for (std::size_t axis = 0; axis < dimensions; ++axis) {
        const double margin = 1.01 * stroke.radius_ + 1e-5 * std::fabs(to[axis] - from[axis]);
        is_near = is_near && std::min(from[axis], to[axis]) - margin <= bounds[axis].high &&
                  std::max(from[axis], to[axis]) + margin >= bounds[axis].low;
      }
      if (!is_near) continue;
      if (!touched) std::fill(cover.begin(), cover.end(), 0.0F);
      touched = true;
      HWY_DYNAMIC_DISPATCH(cover_kernel)(batch.points(), from, to, stroke.radius_, stroke.softness_, stroke.strength_,
                                         cover);
    }
    if (!touched) continue;
    std::fill(paint.begin(), paint.end(), stroke.value);
    blend(stroke.mode, 1, paint, cover, values);
  }
}

}  // namespace knoll
#endif
