// The vector kernel behind Solid::sample.

#include "base/limits.hpp"
#include "field/solid.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/solid_kernel.cpp"
#include <hwy/foreach_target.h>

#include "field/noise/stripes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

HWY_INLINE Vectors<3> splat_each(const Vec3& v) { return {splat(v.x), splat(v.y), splat(v.z)}; }

/// `frame` takes an offset from the centre to what `depth_at` is given.
template <class DepthAt>
HWY_INLINE void sample_in(const Solid& solid, const std::array<DVec3, 3>& frame, const Positions& points,
                          std::span<float> out, const DepthAt& depth_at) {
  const std::array rows{splat_each(frame[0]), splat_each(frame[1]), splat_each(frame[2])};
  const auto offset = [&](std::span<const double> axis, std::size_t i, double centre) HWY_ATTR {
    const Coordinates at = load(axis, i);
    return to_floats({at.lower - hn::Set(double_tag, centre), at.upper - hn::Set(double_tag, centre)});
  };
  const bool has_y = points.dimensions == 3;
  for (std::size_t i = 0; i < out.size(); i += lanes) {
    const Vectors<3> from_centre{
        offset(points.axes[0], i, solid.centre.x),
        has_y ? offset(points.axes[1], i, solid.centre.y) : splat(static_cast<float>(0 - solid.centre.y)),
        offset(points.axes[has_y ? 2 : 1], i, solid.centre.z)};
    const Floats depth = depth_at({dot(from_centre, rows[0]), dot(from_centre, rows[1]), dot(from_centre, rows[2])});
    store(clamp(depth, -limits::field_value, limits::field_value) + 0.0F, out, i);
  }
}

void solid_kernel(const Solid& solid, const Positions& points, std::span<float> out) {
  const auto& [x, y, z] = solid.axes;
  if (solid.shape == Solid::Shape::plane) {
    sample_in(solid, solid.axes, points, out, [](const Vectors<3>& local) HWY_ATTR { return 0.0F - local[1]; });
  } else if (solid.shape == Solid::Shape::box) {
    const Vectors<3> half = splat_each(solid.half);
    sample_in(solid, solid.axes, points, out, [&](const Vectors<3>& local) HWY_ATTR {
      const Vectors<3> beyond{hn::Abs(local[0]) - half[0], hn::Abs(local[1]) - half[1], hn::Abs(local[2]) - half[2]};
      const Vectors<3> outside{at_least(beyond[0], 0), at_least(beyond[1], 0), at_least(beyond[2], 0)};
      return static_cast<float>(solid.rounding) - at_most(hn::Max(hn::Max(beyond[0], beyond[1]), beyond[2]), 0) -
             hn::Sqrt(dot(outside, outside));
    });
  } else {
    // The distance is approximated by the ellipsoid's implicit function divided by the length of its gradient.
    const double thinnest = std::min({solid.half.x, solid.half.y, solid.half.z});
    const Vectors<3> bend = splat_each(thinnest / solid.half);
    sample_in(solid, {x / solid.half.x, y / solid.half.y, z / solid.half.z}, points, out,
              [&](const Vectors<3>& round) HWY_ATTR {
                const Vectors<3> bent{round[0] * bend[0], round[1] * bend[1], round[2] * bend[2]};
                const Floats reach = hn::Sqrt(dot(round, round));
                return (1.0F - reach) * static_cast<float>(thinnest) *
                       ((reach + 1e-9F) / (hn::Sqrt(dot(bent, bent)) + 1e-9F));
              });
  }
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {

HWY_EXPORT(solid_kernel);

void Solid::sample(const Positions& points, std::span<float> out, Scratch& /*scratch*/) const {
  HWY_DYNAMIC_DISPATCH(solid_kernel)(*this, points, out);
}

}  // namespace knoll
#endif
