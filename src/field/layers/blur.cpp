#include <algorithm>

#include "field/compiler.hpp"
#include "field/raster.hpp"
#include "field/whole_map.hpp"

namespace knoll {
namespace {

Param radius_param(std::optional<double>& radius, std::string_view help) {
  return param("radius", radius).unit("m").limits(0, 1e7).slider(0, 200).help(help);
}

/// Blends the result of the earlier layers toward a blurred copy by `share`. A negative share sharpens.
Step towards_blurred(std::string_view name, std::optional<double> radius, double share, LayerContext& context) {
  const WholeMap* const whole = whole_map_for(context, name);
  const auto map = std::make_shared<Grid<float>>(whole != nullptr ? map_below(context, 4) : Grid<float>());
  if (map->empty()) return [](const LayerWork& work) { std::ranges::copy(work.below, work.out.begin()); };
  blur(*map, radius.value_or(4 * whole->cell) / whole->cell);
  return [map, cell = whole->cell, amount = static_cast<float>(share)](const LayerWork& work) {
    sample_cubic(*map, cell, work.batch.positions, work.out);
    for (std::size_t i = 0; i < work.out.size() && amount != 1; ++i)
      work.out[i] = mix(work.below[i], work.out[i], amount);
  };
}

struct Blur {
  std::optional<double> radius;
};

Params describe(Blur& layer) {
  return {
      radius_param(layer.radius, "The standard deviation of the blur. By default four times `spacing`").automatic()};
}

Step compile(const Blur& layer, LayerContext& context) { return towards_blurred("blur", layer.radius, 1, context); }

struct Sharpen {
  std::optional<double> radius;
  double amount = 1;
};

Params describe(Sharpen& layer) {
  return {
      radius_param(layer.radius, "Features about this small, and smaller, stand out. By default four times `spacing`")
          .automatic(),
      param("amount", layer.amount).limits(0, 20).slider(0, 3).help("At 1 their height is doubled")};
}

Step compile(const Sharpen& layer, LayerContext& context) {
  return towards_blurred("sharpen", layer.radius, -layer.amount, context);
}

}  // namespace

LayerType blur_layer() {
  return layer_type<Blur>("blur", LayerRole::filter, "In a region, smooths the layers before it");
}

LayerType sharpen_layer() {
  return layer_type<Sharpen>("sharpen", LayerRole::filter,
                             "In a region, strengthens the detail of the layers before it");
}

}  // namespace knoll
