#include "field/compiler.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/layers/terrace.cpp"
#include <hwy/foreach_target.h>

#include "field/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

void terrace_kernel(const LayerWork& work, float step, float sharpness) {
  const float steepening = 1 / (1 - 0.98F * sharpness);
  for (std::size_t i = 0; i < work.out.size(); i += lanes) {
    const Floats steps = clamp(load(work.below, i) * (1 / step), -1e9F, 1e9F);
    const Floats whole = hn::Floor(steps);
    const Floats rest = steps - whole;
    const Floats riser = ease((rest - 0.5F) * steepening + 0.5F);
    store((whole + mix(rest, riser, ease_out(splat(sharpness)))) * step, work.out, i);
  }
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {
namespace {

HWY_EXPORT(terrace_kernel);

struct Terrace {
  double step = 12;
  double sharpness = 0.7;
};

Params describe(Terrace& terrace) {
  return {param("step", terrace.step).limits(1e-3, 1e6).slider(0.5, 200).help("Height of one step"),
          param("sharpness", terrace.sharpness).limits(0, 1).help("0 is a smooth slope, 1 a sheer riser")};
}

Step compile(const Terrace& terrace, LayerContext& /*context*/) {
  return [terrace](const LayerWork& work) {
    HWY_DYNAMIC_DISPATCH(terrace_kernel)(work, static_cast<float>(terrace.step), static_cast<float>(terrace.sharpness));
  };
}

}  // namespace

LayerType terrace_layer() {
  return layer_type<Terrace>("terrace", LayerRole::filter, "Flattens slopes into steps, as layered rock weathers");
}

}  // namespace knoll
#endif
