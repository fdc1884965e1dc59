// The list of layer types. Each is defined in a file under layers/.

#include <array>

#include "field/layer.hpp"

namespace knoll {

LayerType noise_layer();
LayerType constant_layer();
LayerType gradient_layer();
LayerType dunes_layer();
LayerType mesas_layer();
LayerType craters_layer();
LayerType continents_layer();
LayerType latitude_layer();
LayerType image_layer();
LayerType ellipsoid_layer();
LayerType box_layer();
LayerType capsule_layer();
LayerType plane_layer();
LayerType caves_layer();
LayerType field_layer();
LayerType sculpt_layer();
LayerType gullies_layer();
LayerType multiply_layer();
LayerType curve_layer();
LayerType terrace_layer();
LayerType clamp_layer();
LayerType remap_layer();
LayerType normalize_layer();
LayerType falloff_layer();
LayerType blur_layer();
LayerType sharpen_layer();

std::span<const LayerType> layer_types() {
  static const std::array types{
      noise_layer(),      constant_layer(), gradient_layer(), dunes_layer(),     mesas_layer(),     craters_layer(),
      continents_layer(), latitude_layer(), image_layer(),    ellipsoid_layer(), box_layer(),       capsule_layer(),
      plane_layer(),      caves_layer(),    field_layer(),    sculpt_layer(),    gullies_layer(),   multiply_layer(),
      curve_layer(),      terrace_layer(),  clamp_layer(),    remap_layer(),     normalize_layer(), falloff_layer(),
      blur_layer(),       sharpen_layer()};
  return types;
}

}  // namespace knoll
