#include "paint/shares.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "paint/shares.cpp"
#include <hwy/foreach_target.h>

#include "field/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats along(const Ramp& ramp, Floats value) { return (value - ramp.edge) * ramp.steepness + 0.5F; }

void rule_out_kernel(Ramp ramp, std::span<const float> values, std::span<float> live) {
  for (std::size_t i = 0; i < live.size(); i += lanes)
    store(hn::Min(load(live, i), along(ramp, load(values, i) + ramp.reach)), live, i);
}

void unsure_kernel(Ramp ramp, std::span<const float> values, std::span<const float> live, std::span<float> unsure) {
  for (std::size_t i = 0; i < live.size(); i += lanes) {
    const Floats lacking = 1.0F - along(ramp, load(values, i) - ramp.reach);
    store(hn::Max(load(unsure, i), hn::Min(load(live, i), lacking)), unsure, i);
  }
}

void fade_kernel(Ramp ramp, std::span<const float> values, std::span<float> out) {
  for (std::size_t i = 0; i < out.size(); i += lanes) store(load(out, i) * ease(along(ramp, load(values, i))), out, i);
}

/// The same as `to_byte`.
HWY_INLINE Bits byte_of(Floats share) {
  return hn::ShiftRight<1>(hn::BitCast(bits_tag, hn::ConvertTo(int_tag, saturate(share) * 510.0F + 1.0F)));
}

void lay_kernel(Laying laying, std::span<float> bare, std::span<float> variation) {
  for (std::size_t i = 0; i < bare.size(); i += lanes) {
    const Floats before = load(bare, i);
    Floats cover = load(laying.cover, i);
    if (laying.share == Laying::Share::of_whole) cover = select(cover < before, cover / before, splat(1));
    const Floats left = laying.share == Laying::Share::of_open ? saturate(before - cover * load(laying.open, i)) + 0.0F
                                                               : before * (1.0F - cover);
    store(left, bare, i);
    store(load(variation, i) + (before - left) * laying.variation, variation, i);
    std::uint32_t* const weights = &laying.weights[i];
    const Bits added = hn::ShiftLeftSame(byte_of(before) - byte_of(left), 8 * laying.byte);
    hn::StoreU(hn::LoadU(bits_tag, weights) + added, bits_tag, weights);
  }
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {

HWY_EXPORT(rule_out_kernel);
HWY_EXPORT(unsure_kernel);
HWY_EXPORT(fade_kernel);
HWY_EXPORT(lay_kernel);

void rule_out(Ramp ramp, std::span<const float> values, std::span<float> live) {
  HWY_DYNAMIC_DISPATCH(rule_out_kernel)(ramp, values, live);
}

void mark_unsure(Ramp ramp, std::span<const float> values, std::span<const float> live, std::span<float> unsure) {
  HWY_DYNAMIC_DISPATCH(unsure_kernel)(ramp, values, live, unsure);
}

void fade_along(Ramp ramp, std::span<const float> values, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(fade_kernel)(ramp, values, out);
}

void lay_share(const Laying& laying, std::span<float> bare, std::span<float> variation) {
  HWY_DYNAMIC_DISPATCH(lay_kernel)(laying, bare, variation);
}

}  // namespace knoll
#endif
