// Vector arithmetic for the kernels, compiled once for each instruction set.
//
// Only operations that IEEE 754 defines exactly are used. Min and Max may differ between processors in the sign
// of a zero, so no kernel divides by such a result or reads its sign, and a layer's result has +0 added.

#if defined(KNOLL_FIELD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNOLL_FIELD_LANES_INL
#undef KNOLL_FIELD_LANES_INL
#else
#define KNOLL_FIELD_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <span>

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> float_tag;
constexpr hn::ScalableTag<double> double_tag;
constexpr hn::ScalableTag<std::uint32_t> bits_tag;
constexpr hn::ScalableTag<std::int32_t> int_tag;
constexpr std::size_t lanes = hn::MaxLanes(float_tag);

using Floats = hn::Vec<hn::ScalableTag<float>>;
using Doubles = hn::Vec<hn::ScalableTag<double>>;
using Bits = hn::Vec<hn::ScalableTag<std::uint32_t>>;
using Mask = hn::Mask<hn::ScalableTag<float>>;

HWY_INLINE Floats splat(float value) { return hn::Set(float_tag, value); }
HWY_INLINE Bits splat_bits(std::uint32_t value) { return hn::Set(bits_tag, value); }
HWY_INLINE Floats operator+(Floats a, float b) { return a + splat(b); }
HWY_INLINE Floats operator+(float a, Floats b) { return splat(a) + b; }
HWY_INLINE Floats operator-(Floats a, float b) { return a - splat(b); }
HWY_INLINE Floats operator-(float a, Floats b) { return splat(a) - b; }
HWY_INLINE Floats operator*(Floats a, float b) { return a * splat(b); }
HWY_INLINE Floats operator*(float a, Floats b) { return splat(a) * b; }

HWY_INLINE Floats at_least(Floats value, float low) { return hn::Max(value, splat(low)); }
HWY_INLINE Floats at_most(Floats value, float high) { return hn::Min(value, splat(high)); }
HWY_INLINE Floats clamp(Floats value, float low, float high) { return at_most(at_least(value, low), high); }
HWY_INLINE Floats saturate(Floats value) { return clamp(value, 0, 1); }
HWY_INLINE Floats mix(Floats from, Floats to, Floats share) { return from + (to - from) * share; }
HWY_INLINE Floats select(Mask mask, Floats yes, Floats no) { return hn::IfThenElse(mask, yes, no); }

HWY_INLINE Floats ease(Floats share) {
  const Floats t = saturate(share);
  return t * t * (3.0F - 2.0F * t);
}

/// Rises steeply from 0 and levels off at 1.
HWY_INLINE Floats ease_out(Floats share) {
  const Floats rest = 1.0F - saturate(share);
  return 1.0F - rest * rest;
}

/// The greater of two values, with the crease rounded over `width`, which is positive.
HWY_INLINE Floats smooth_max(Floats a, Floats b, float width) {
  const Floats overlap = at_least(width - hn::Abs(a - b), 0);
  return hn::Max(a, b) + overlap * overlap * (0.25F / width);
}

/// The lanes from `at` on; those past the end are zero.
HWY_INLINE Floats load(std::span<const float> values, std::size_t at) {
  if (HWY_LIKELY(at + lanes <= values.size())) return hn::LoadU(float_tag, values.data() + at);
  std::array<float, lanes> padded{};
  std::memcpy(padded.data(), values.data() + at, (values.size() - at) * sizeof(float));
  return hn::LoadU(float_tag, padded.data());
}

/// Writes the lanes that fit.
HWY_INLINE void store(Floats value, std::span<float> values, std::size_t at) {
  if (HWY_LIKELY(at + lanes <= values.size())) {
    hn::StoreU(value, float_tag, values.data() + at);
  } else {
    std::array<float, lanes> all;
    hn::StoreU(value, float_tag, all.data());
    hn::SafeCopyN(values.size() - at, float_tag, all.data(), values.data() + at);
  }
}

struct Phasor {
  Floats cosine;
  Floats sine;
};

/// Cosine and sine of an angle in turns below 2^22, within 0.0005.
HWY_INLINE Phasor phasor(Floats turns) {
  constexpr float whole = 0x1.8p23F;
  // Adding and subtracting `whole` rounds to the nearest integer, so `x` lies between -0.5 and 0.5.
  const Floats x = turns - ((turns + whole) - whole);
  const Floats xx = x * x;
  // Both polynomials have the right value and no kink at half a turn, where they meet their other ends.
  const Floats rest = 0.25F - xx;
  return {.cosine = rest * rest * (32.0F + xx * (-59.68297F + xx * 44.4183F)) - 1.0F,
          .sine = x * rest * (25.11601F + xx * (-63.95299F + xx * 56.16535F))};
}

/// The angle of (x, y) in turns, from -0.5 to 0.5, within 3e-6.
HWY_INLINE Floats turns_of(Floats y, Floats x) {
  const Floats across = hn::Abs(y);
  const Floats along = hn::Abs(x);
  const Floats t = hn::Min(across, along) / at_least(hn::Max(across, along), 1e-30F);
  const Floats tt = t * t;
  // Abramowitz and Stegun 4.4.47.
  Floats angle = t * (0.9998660F + tt * (-0.3302995F + tt * (0.1801410F + tt * (-0.0851330F + tt * 0.0208351F))));
  angle = angle * 0.15915494F;
  angle = select(across > along, 0.25F - angle, angle);
  angle = select(x < splat(0), 0.5F - angle, angle);
  return select(y < splat(0), 0.0F - angle, angle);
}

}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
