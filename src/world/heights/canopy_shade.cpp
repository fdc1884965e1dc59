#include "world/heights/canopy_shade.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "field/noise/noise.hpp"
#include "place/scatter/scatter.hpp"

namespace knoll {
namespace {

/// Built-in plants and models with cut-out leaves count, if they are taller than a person.
bool is_tree(const Model& model, double height) {
  return height > 3 && (model.form == NaturalForm::plant ||
                        std::ranges::any_of(model.parts, [](const ModelPart& part) { return part.cutoff > 0; }));
}

}  // namespace

void shade_under_trees(std::span<const ObjectRule> rules, double cell, const Positions& positions, Patch& patch,
                       Scratch& scratch) {
  // A wood is about this much darker than grass, which the shadows between its trees account for.
  constexpr float darkest = 0.74F;
  Batch batch(positions, patch.surface, scratch);
  std::vector<float> crowns;
  double pitch = 1e9;
  for (const ObjectRule& rule : rules) {
    if (!rule.scatter) continue;
    const double scale = rule.scatter->settings().scale.at(0.5);
    const ModelBounds box = rule.model.bounds();
    if (!is_tree(rule.model, box.high.y * scale)) continue;
    // A tree is mostly seen from the side, where it hides about its width times its height.
    pitch = std::min(pitch, rule.scatter->settings().min_distance);
    const double size = scale / rule.min_distance;
    const auto cover = static_cast<float>(0.6 * (box.high.x - box.low.x) * box.high.y * size * size);
    const auto strength = static_cast<float>(saturate(1.25 * cell / rule.reach));
    const std::vector<float> chances = rule.scatter->chances(batch, patch.surface, patch.paint);
    crowns.resize(chances.size());
    for (std::size_t i = 0; i < chances.size(); ++i)
      crowns[i] += (1 - crowns[i]) * strength * saturate(1.6F * cover * chances[i]);
  }
  if (crowns.empty() || std::ranges::max(crowns) == 0) return;
  // Stands differ, and their crowns catch the light. The octaves that are finer than the mesh give it a grain.
  const Buffer<> grain = scratch.take(crowns.size());
  Noise({.scale = 40 * pitch, .octaves = 4, .persistence = 1.25, .lacunarity = 2.9}, positions.dimensions, Random{},
        1.1)
      .sample(positions, grain, scratch);
  for (std::size_t i = 0; i < crowns.size(); ++i) {
    const float shade = (darkest + 0.6F * std::clamp(grain[i], -0.4F, 0.25F)) * crowns[i];
    patch.paint.tones[i] = to_byte(static_cast<float>(patch.paint.tones[i]) / 255 * (1 - shade));
  }
}

}  // namespace knoll
