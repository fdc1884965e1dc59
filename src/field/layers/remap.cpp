#include <algorithm>

#include "field/compiler.hpp"
#include "field/whole_map.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/layers/remap.cpp"
#include <hwy/foreach_target.h>

#include "field/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

void remap_kernel(const LayerWork& work, Range from, Range to, bool clamped, bool smooth) {
  // A range with no width is a threshold.
  const float per_unit = from.width() > 1e-18 ? static_cast<float>(1 / from.width()) : 1e18F;
  for (std::size_t i = 0; i < work.out.size(); i += lanes) {
    Floats share = clamp((load(work.below, i) - static_cast<float>(from.low)) * per_unit, -1e18F, 1e18F);
    if (clamped) share = saturate(share);
    if (smooth) share = ease(share);
    store(static_cast<float>(to.low) + share * static_cast<float>(to.width()), work.out, i);
  }
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {
namespace {

HWY_EXPORT(remap_kernel);

struct Remap {
  Range from = {-1, 1};
  Range to = {0, 1};
  bool invert = false;
  bool clamp = true;
  bool smooth = false;
};

Params describe(Remap& remap) {
  return {param("from", remap.from).help("The values to stretch"), param("to", remap.to).help("What they become"),
          param("invert", remap.invert).help("Turns the low end of `from` into the high end of `to`"),
          param("clamp", remap.clamp).help("Keeps the result within `to`"),
          param("smooth", remap.smooth).help("Eases into both ends, and stays within them")};
}

Step compile(const Remap& remap, LayerContext& /*context*/) {
  return [remap](const LayerWork& work) {
    const Range to = remap.invert ? Range{remap.to.high, remap.to.low} : remap.to;
    HWY_DYNAMIC_DISPATCH(remap_kernel)(work, remap.from, to, remap.clamp, remap.smooth);
  };
}

struct Normalize {
  Range to = {0, 1};
};

Params describe(Normalize& normalize) {
  return {param("to", normalize.to).help("What the world's lowest and highest values become")};
}

Range range_below(LayerContext& context) {
  if (context.whole_map() == nullptr) return context.below().measure_range();
  const Grid<float> map = map_below(context, 0);
  if (map.empty()) return {};
  const auto [low, high] = std::ranges::minmax(map.values);
  return {low, high};
}

Step compile(const Normalize& normalize, LayerContext& context) {
  const Range measured = range_below(context);
  if (measured.width() == 0) return compile(Remap{.to = {normalize.to.low, normalize.to.low}}, context);
  return compile(Remap{.from = measured, .to = normalize.to, .clamp = false}, context);
}

}  // namespace

LayerType remap_layer() {
  return layer_type<Remap>("remap", LayerRole::filter, "Stretches one range of values onto another; makes masks");
}

LayerType normalize_layer() {
  return layer_type<Normalize>(
      "normalize", LayerRole::filter,
      "Stretches the whole world's range of values, never a chunk's, onto another. A region's "
      "is exact. Elsewhere it is measured at 8,192 fixed places, so rare peaks go a little beyond it");
}

}  // namespace knoll
#endif
