#include <algorithm>

#include "field/compiler.hpp"

namespace knoll {
namespace {

struct Constant {
  double value = 0;
};

Params describe(Constant& constant) { return {param("value", constant.value).slider(-500, 500).help("The value")}; }

Step compile(const Constant& constant, LayerContext& /*context*/) {
  return [value = static_cast<float>(constant.value)](const LayerWork& work) { std::ranges::fill(work.out, value); };
}

}  // namespace

LayerType constant_layer() { return layer_type<Constant>("constant", LayerRole::source, "The same value everywhere"); }

}  // namespace knoll
