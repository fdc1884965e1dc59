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

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {

HWY_EXPORT(blend_kernel);

void blend(Blend mode, float smoothness, std::span<const float> layer, std::span<const float> mask,
           std::span<float> below) {
  KNOLL_ASSERT(layer.size() == below.size());
  KNOLL_ASSERT(mask.empty() || mask.size() == below.size());
  HWY_DYNAMIC_DISPATCH(blend_kernel)(mode, smoothness, layer, mask, below);
}

}  // namespace knoll
#endif
