#include "field/blend.hpp"

#include "base/assert.hpp"
#include "base/limits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/blend.cpp"
#include <hwy/foreach_target.h>

#include "field/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats combine(Blend mode, float smoothness, Floats below, Floats layer) {
  switch (mode) {
    case Blend::add:
      return below + layer;
    case Blend::subtract:
      return below - layer;
    case Blend::multiply:
      return below * layer;
    case Blend::min:
      return hn::Min(below, layer);
    case Blend::max:
      return hn::Max(below, layer);
    // A smooth minimum is the negated smooth maximum of the negated values. Carving takes min(below, -layer).
    case Blend::carve:
      return 0.0F - smooth_max(0.0F - below, layer, smoothness);
    case Blend::intersect:
    case Blend::smooth_min:
      return 0.0F - smooth_max(0.0F - below, 0.0F - layer, smoothness);
    case Blend::unite:
    case Blend::smooth_max:
      return smooth_max(below, layer, smoothness);
    case Blend::replace:
      break;
  }
  return layer;
}

void blend_kernel(Blend mode, float smoothness, std::span<const float> layer, std::span<const float> mask,
                  std::span<float> below) {
  for (std::size_t i = 0; i < below.size(); i += lanes) {
    const Floats before = load(below, i);
    Floats after = clamp(combine(mode, smoothness, before, load(layer, i)), -limits::field_value, limits::field_value);
    if (!mask.empty()) {
      const Floats share = saturate(load(mask, i));
      after = select(share < splat(1), mix(before, after, share), after);
    }
    store(after + 0.0F, below, i);
  }
}

void scale_kernel(float factor, std::span<const float> values, std::span<float> out) {
  for (std::size_t i = 0; i < out.size(); i += lanes)
    store(clamp(load(values, i) * factor, -limits::field_value, limits::field_value) + 0.0F, out, i);
}

std::array<float, 2> extremes_kernel(std::span<const float> values) {
  Floats low = splat(values[0]);
  Floats high = low;
  std::size_t i = 0;
  for (; i + lanes <= values.size(); i += lanes) {
    low = hn::Min(low, load(values, i));
    high = hn::Max(high, load(values, i));
  }
  for (; i < values.size(); ++i) {
    low = at_most(low, values[i]);
    high = at_least(high, values[i]);
  }
  return {hn::GetLane(hn::MinOfLanes(float_tag, low)) + 0.0F, hn::GetLane(hn::MaxOfLanes(float_tag, high)) + 0.0F};
}

bool any_kernel(std::span<const float> shares) {
  for (std::size_t i = 0; i < shares.size(); i += lanes) {
    if (!hn::AllFalse(float_tag, load(shares, i) > splat(0))) return true;
  }
  return false;
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {

HWY_EXPORT(blend_kernel);
HWY_EXPORT(any_kernel);
HWY_EXPORT(extremes_kernel);
HWY_EXPORT(scale_kernel);

void scale_values(float factor, std::span<const float> values, std::span<float> out) {
  KNOLL_ASSERT(values.size() == out.size());
  HWY_DYNAMIC_DISPATCH(scale_kernel)(factor, values, out);
}

std::array<float, 2> extremes_of(std::span<const float> values) {
  KNOLL_ASSERT(!values.empty());
  return HWY_DYNAMIC_DISPATCH(extremes_kernel)(values);
}

bool has_any(std::span<const float> shares) { return HWY_DYNAMIC_DISPATCH(any_kernel)(shares); }

void blend(Blend mode, float smoothness, std::span<const float> layer, std::span<const float> mask,
           std::span<float> below) {
  KNOLL_ASSERT(layer.size() == below.size());
  KNOLL_ASSERT(mask.empty() || mask.size() == below.size());
  HWY_DYNAMIC_DISPATCH(blend_kernel)(mode, smoothness, layer, mask, below);
}

}  // namespace knoll
#endif
