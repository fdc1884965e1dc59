#include <algorithm>

#include "field/compiler.hpp"

namespace knoll {
namespace {

struct Clamp {
  Range range = {0, 1};
};

Params describe(Clamp& clamp) { return {param("range", clamp.range).help("The least and the greatest value")}; }

Step compile(const Clamp& clamp, LayerContext& /*context*/) {
  return [low = Source{static_cast<float>(clamp.range.low)},
          high = Source{static_cast<float>(clamp.range.high)}](const LayerWork& work) {
    std::ranges::copy(work.below, work.out.begin());
    blend(Blend::max, 1, work.batch.values_of(low), {}, work.out);
    blend(Blend::min, 1, work.batch.values_of(high), {}, work.out);
  };
}

}  // namespace

LayerType clamp_layer() { return layer_type<Clamp>("clamp", LayerRole::filter, "Cuts off values outside a range"); }

}  // namespace knoll
