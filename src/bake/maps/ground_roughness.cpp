#include "bake/maps/ground_roughness.hpp"

#include <algorithm>

namespace knoll {

GroundRoughness::GroundRoughness(const std::vector<Material>& materials) {
  for (const Material& material : materials) {
    const Image& map = material.textures->roughness;
    means_.push_back(map.empty() ? 1 : color_at(resized(map, 1, 1, Encoding::linear), 0, 0, Encoding::linear).x);
  }
}

bool GroundRoughness::varies(const std::vector<Material>& materials) {
  return std::ranges::any_of(materials, [](const Material& material) { return !material.textures->roughness.empty(); });
}

float GroundRoughness::at(const Paint& paint, std::size_t sample) const {
  float sum = 0;
  for (std::size_t i = 0; i < means_.size(); ++i)
    sum += means_[i] * static_cast<float>(paint.weights[sample * paint.stride + i]);
  return std::min(sum / 255, 1.0F);
}

}  // namespace knoll
