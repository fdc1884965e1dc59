#include <algorithm>

#include "field/layers/amplitude.hpp"

namespace knoll {
namespace {

struct Multiply {
  Input by = {1};
};

Params describe(Multiply& multiply) { return {param("by", multiply.by).slider(0, 1000).help("The multiplier")}; }

Step compile(const Multiply& multiply, LayerContext& context) {
  return [by = context.input(multiply.by, "by")](const LayerWork& work) {
    std::ranges::copy(work.below, work.out.begin());
    amplify(work, by);
  };
}

}  // namespace

LayerType multiply_layer() {
  return layer_type<Multiply>("multiply", LayerRole::filter, "The height multiplier: scales everything before it");
}

}  // namespace knoll
