// Stripes that run in a direction of the caller's choosing at each point, for dunes and gullies.

#if defined(KNOLL_FIELD_STRIPES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNOLL_FIELD_STRIPES_INL
#undef KNOLL_FIELD_STRIPES_INL
#else
#define KNOLL_FIELD_STRIPES_INL
#endif

#include "field/field.hpp"
#include "field/noise/lattice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {

template <std::size_t Dimensions>
using Vectors = std::array<Floats, Dimensions>;

template <std::size_t Dimensions>
HWY_INLINE std::array<Coordinates, Dimensions> load_points(const Positions& points, std::size_t at) {
  std::array<Coordinates, Dimensions> loaded;
  for (std::size_t axis = 0; axis < Dimensions; ++axis) loaded[axis] = load(points.axes[axis], at);
  return loaded;
}

template <std::size_t Dimensions>
HWY_INLINE Floats dot(const Vectors<Dimensions>& a, const Vectors<Dimensions>& b) {
  Floats sum = a[0] * b[0];
  for (std::size_t axis = 1; axis < Dimensions; ++axis) sum = sum + a[axis] * b[axis];
  return sum;
}

template <std::size_t Dimensions>
HWY_INLINE Vectors<Dimensions> scaled(Vectors<Dimensions> v, Floats factor) {
  for (Floats& part : v) part = part * factor;
  return v;
}

template <std::size_t Dimensions>
HWY_INLINE Vectors<Dimensions> added(Vectors<Dimensions> a, const Vectors<Dimensions>& b) {
  for (std::size_t axis = 0; axis < Dimensions; ++axis) a[axis] = a[axis] + b[axis];
  return a;
}

/// A vector too short to have a direction stays short.
template <std::size_t Dimensions>
HWY_INLINE Vectors<Dimensions> unit(const Vectors<Dimensions>& v) {
  return scaled(v, splat(1) / at_least(hn::Sqrt(dot(v, v)), 1e-12F));
}

HWY_INLINE Floats to_floats(const Coordinates& at) {
#if HWY_TARGET == HWY_SCALAR
  return splat(static_cast<float>(hn::GetLane(at.lower)));
#else
  const hn::Half<hn::ScalableTag<float> > half;
  return hn::Combine(float_tag, hn::DemoteTo(half, at.upper), hn::DemoteTo(half, at.lower));
#endif
}

/// The level plane at each point.
template <std::size_t Dimensions>
struct Tangents;

template <>
struct Tangents<2> {
  static HWY_INLINE Tangents at(const std::array<Coordinates, 2>& /*points*/, const Space& /*space*/) { return {}; }
  [[nodiscard]] static HWY_INLINE Vectors<2> level(const Vectors<2>& v) { return v; }
  [[nodiscard]] static HWY_INLINE Vectors<2> turned_right(const Vectors<2>& v) { return {0.0F - v[1], v[0]}; }
  [[nodiscard]] static HWY_INLINE Vectors<2> north() { return {splat(0), splat(-1)}; }
};

template <>
struct Tangents<3> {
  Vectors<3> up;
  Vectors<3> pole;

  static HWY_INLINE Tangents at(const std::array<Coordinates, 3>& points, const Space& space) {
    if (space.radius > 0) {
      return {unit<3>({to_floats(points[0]), to_floats(points[1]), to_floats(points[2])}),
              {splat(0), splat(1), splat(0)}};
    }
    return {{splat(space.up.x), splat(space.up.y), splat(space.up.z)},
            {splat(0), splat(space.up.z), splat(-space.up.y)}};
  }
  [[nodiscard]] HWY_INLINE Vectors<3> level(const Vectors<3>& v) const {
    return added(v, scaled(up, 0.0F - dot(v, up)));
  }
  [[nodiscard]] HWY_INLINE Vectors<3> turned_right(const Vectors<3>& v) const {
    return {v[1] * up[2] - v[2] * up[1], v[2] * up[0] - v[0] * up[2], v[0] * up[1] - v[1] * up[0]};
  }
  [[nodiscard]] HWY_INLINE Vectors<3> north() const { return unit(level(pole)); }
};

/// Phasor noise. Each corner of a point's cell emits a wave with a random phase, which advances by `wave` turns for
/// each cell. The blend of the waves is a stripe pattern. Stripes fork and end where the waves cancel, and there the
/// returned phasor is short.
template <std::size_t Dimensions>
HWY_INLINE Phasor stripes(const std::array<Coordinates, Dimensions>& points, const Vectors<Dimensions>& wave,
                          const Lattice& lattice) {
  std::array<Place, Dimensions> places;
  Vectors<Dimensions> eased;
  Floats phase = splat(0);
  for (std::size_t axis = 0; axis < Dimensions; ++axis) {
    places[axis] = place_on(lattice, axis, points[axis]);
    eased[axis] = ease(places[axis].fraction);
    phase = phase + places[axis].fraction * wave[axis];
  }
  Phasor sum{splat(0), splat(0)};
#pragma GCC unroll 8
  for (unsigned corner = 0; corner < 1U << Dimensions; ++corner) {
    Bits keys = splat_bits(0);
    Floats weight = splat(1);
    Floats turns = phase;
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < Dimensions; ++axis) {
      const bool far = (corner >> axis & 1U) != 0;
      keys = hn::Xor(keys, far ? step(places[axis].key, axis) : places[axis].key);
      weight = weight * (far ? eased[axis] : 1.0F - eased[axis]);
      if (far) turns = turns - wave[axis];
    }
    const Phasor own = phasor(turns + random<0>(hash(keys)) * (0.5F * random_unit));
    sum = {sum.cosine + own.cosine * weight, sum.sine + own.sine * weight};
  }
  return sum;
}

HWY_INLINE Floats length(const Phasor& p) { return hn::Sqrt(p.cosine * p.cosine + p.sine * p.sine); }

}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
