#include "models/plants/species.hpp"

#include <algorithm>

namespace knoll::plants {
namespace {

using Pattern = Bark::Pattern;
using Form = Foliage::Form;

// clang-format off
constexpr std::array<Species, 13> all_species{{
  {.name = "oak",
   .tiers = {{{.count = 1, .length = 8, .thickness = 0.35F, .gnarl = 0.1F, .tip = 0.08F},
              {.count = 11, .length = 4.5F, .thickness = 0.62F, .first = 0.3F, .last = 0.9F, .outline = {1, 0.95F, 0.55F},
               .first_angle = 78, .last_angle = 38, .rise = 0.45F, .gnarl = 0.3F},
              {.count = 6, .length = 0.46F, .thickness = 0.6F, .first = 0.3F, .last = 0.9F, .outline = {1, 1, 0.6F},
               .first_angle = 62, .last_angle = 42, .rise = 0.3F, .gnarl = 0.3F}}},
   .bark = {.color = rgb(0x786A58), .moss = 0.25F},
   .foliage = {.count = 370, .length = 1.65F, .first = 0.35F, .angle = 55, .flatness = 0.25F},
   .leaf = {.length = 0.17F, .width = 0.62F, .lobes = 3.5F}},
  {.name = "birch",
   .tiers = {{{.count = 1, .length = 11, .thickness = 0.17F, .gnarl = 0.045F, .tip = 0.08F},
              {.count = 20, .length = 3, .thickness = 0.42F, .first = 0.28F, .last = 0.95F, .outline = {0.85F, 1, 0.35F},
               .first_angle = 48, .last_angle = 28, .rise = -0.3F, .gnarl = 0.15F},
              {.count = 4, .length = 0.5F, .first = 0.35F, .last = 0.85F, .first_angle = 50, .last_angle = 40,
               .rise = -1.2F, .gnarl = 0.15F}}},
   .flare = 0.4F,
   .bark = {.pattern = Pattern::patches, .color = rgb(0xD9D5C8), .contrast = 0.85F},
   .foliage = {.count = 390, .length = 1.6F, .width = 0.75F, .first = 0.2F, .rise = -0.7F},
   .leaf = {.length = 0.11F, .width = 0.72F, .spacing = 0.55F}},
  {.name = "pine",
   .tiers = {{{.count = 1, .length = 12.4F, .thickness = 0.29F, .gnarl = 0.025F, .tip = 0.08F},
              {.count = 36, .length = 2.7F, .thickness = 0.3F, .first = 0.3F, .last = 0.97F, .outline = {1, 0.8F, 0.22F},
               .first_angle = 100, .last_angle = 58, .rise = 0.5F, .gnarl = 0.14F},
              {.count = 3.4F, .length = 0.42F, .first = 0.4F, .last = 0.8F, .first_angle = 52, .last_angle = 42,
               .rise = 0.4F, .gnarl = 0.15F, .flatness = 0.85F}}},
   .flare = 0.35F,
   .bark = {.color = rgb(0x86644A), .contrast = 0.55F},
   .foliage = {.count = 400, .length = 1.65F, .first = 0.15F, .angle = 40, .rise = 0.2F, .flatness = 0.3F},
   .leaf = {.length = 0.13F, .width = 0.11F, .spacing = 0.09F, .angle = 40}},
  {.name = "spruce",
   .tiers = {{{.count = 1, .length = 12.5F, .thickness = 0.26F, .gnarl = 0.008F, .tip = 0.05F},
              {.count = 74, .length = 2.2F, .thickness = 0.2F, .first = 0.18F, .last = 0.98F, .outline = {1, 0.58F, 0.07F},
               .first_angle = 116, .last_angle = 68, .rise = 0.45F, .gnarl = 0.05F}}},
   .flare = 0.45F,
   .bark = {.color = rgb(0x66564A), .contrast = 0.45F},
   .foliage = {.count = 440, .length = 1.7F, .width = 0.75F, .first = 0.1F, .angle = 34, .rise = -0.3F, .flatness = 0.25F},
   .leaf = {.length = 0.1F, .width = 0.16F, .spacing = 0.14F}},
  {.name = "palm",
   .tiers = {{{.count = 1, .length = 7.4F, .thickness = 0.22F, .gnarl = 0.012F, .tip = 0.65F},
              {.count = 26, .length = 4.6F, .first = 0.96F, .outline = {0.85F, 1, 0.7F}, .first_angle = 98,
               .last_angle = 30, .rise = -1.6F, .gnarl = 0.03F}}},
   .bow = 0.4F,
   .bark = {.pattern = Pattern::rings, .color = rgb(0x948169), .contrast = 0.45F},
   .foliage = {.form = Form::fronds, .length = 4.6F, .width = 0.36F, .flatness = 1},
   .leaf = {.length = 0.95F, .width = 0.1F, .spacing = 0.135F, .angle = 56}},
  {.name = "acacia",
   .tiers = {{{.count = 1, .length = 2.4F, .thickness = 0.26F, .gnarl = 0.07F, .tip = 0.75F},
              {.count = 6, .length = 5.2F, .thickness = 0.68F, .first = 0.72F, .last = 0.97F, .outline = {1.1F, 1, 0.8F},
               .first_angle = 50, .last_angle = 24, .rise = -0.1F, .gnarl = 0.15F},
              {.count = 9, .length = 0.42F, .thickness = 0.6F, .first = 0.62F, .last = 0.97F, .first_angle = 60,
               .last_angle = 75, .rise = 0.1F, .gnarl = 0.16F, .flatness = 0.9F}}},
   .bark = {.color = rgb(0x6E5E4E)},
   .foliage = {.count = 380, .length = 1.6F, .first = 0.4F, .angle = 60, .rise = 0.1F, .flatness = 0.55F},
   .leaf = {.length = 0.12F, .width = 0.4F, .spacing = 0.36F, .angle = 65}},
  {.name = "willow",
   .tiers = {{{.count = 1, .length = 6.5F, .thickness = 0.38F, .gnarl = 0.1F},
              {.count = 10, .length = 5, .thickness = 0.6F, .first = 0.3F, .last = 0.95F, .outline = {1, 1, 0.7F},
               .first_angle = 48, .last_angle = 18, .rise = -0.9F, .gnarl = 0.2F},
              {.count = 6, .length = 0.5F, .first = 0.4F, .last = 0.97F, .first_angle = 60, .last_angle = 50,
               .rise = -2.4F, .gnarl = 0.12F, .flatness = 0.5F}}},
   .bark = {.color = rgb(0x746853), .moss = 0.3F},
   .foliage = {.count = 400, .length = 2.5F, .width = 0.45F, .first = 0.15F, .rise = -3.5F},
   .leaf = {.length = 0.19F, .width = 0.17F, .spacing = 0.17F, .angle = 28}},
  {.name = "dead_tree",
   .tiers = {{{.count = 1, .length = 7.5F, .thickness = 0.3F, .gnarl = 0.13F, .tip = 0.12F},
              {.count = 9, .length = 3.2F, .thickness = 0.6F, .first = 0.3F, .last = 0.88F, .outline = {1, 0.9F, 0.5F},
               .first_angle = 72, .last_angle = 40, .rise = 0.6F, .gnarl = 0.38F},
              {.count = 6, .length = 0.48F, .thickness = 0.65F, .first = 0.25F, .last = 0.9F, .outline = {1, 0.9F, 0.5F},
               .first_angle = 60, .last_angle = 45, .rise = 0.4F, .gnarl = 0.4F}}},
   .is_stiff = true,
   .foliage = {.count = 60, .length = 0.9F, .first = 0.5F, .angle = 35}},
  {.name = "cactus",
   .tiers = {{{.count = 1, .length = 4.8F, .thickness = 0.3F, .gnarl = 0.008F, .tip = 0.85F},
              {.count = 4, .length = 2.4F, .thickness = 0.7F, .first = 0.3F, .last = 0.58F, .outline = {1, 0.9F, 0.7F},
               .first_angle = 100, .last_angle = 95, .rise = 4.6F, .gnarl = 0.02F, .tip = 0.9F}}},
   .flare = -0.15F,
   .is_stiff = true,
   .bark = {.pattern = Pattern::ribs, .contrast = 0.5F}},
  {.name = "shrub",
   .tiers = {{{.count = 9, .length = 0.9F, .thickness = 0.02F, .outline = {1.1F, 1, 0.9F}, .first_angle = 8,
               .last_angle = 74, .rise = 0.2F, .gnarl = 0.2F},
              {.count = 4, .length = 0.36F, .thickness = 0.6F, .first = 0.3F, .last = 0.85F, .first_angle = 55,
               .last_angle = 40, .gnarl = 0.2F}}},
   .stand = 0.12F,
   .foliage = {.count = 190, .length = 0.52F, .first = 0.15F, .angle = 55, .flatness = 0.2F},
   .leaf = {.length = 0.065F, .width = 0.58F}},
  {.name = "fern",
   .tiers = {{{.count = 18, .length = 1.25F, .outline = {0.85F, 1, 0.85F}, .first_angle = 10, .last_angle = 52,
               .rise = -1.7F, .gnarl = 0.04F}}},
   .stand = 0.06F,
   .foliage = {.form = Form::fronds, .length = 1.1F, .width = 0.34F, .flatness = 1},
   .leaf = {.length = 0.19F, .width = 0.26F, .spacing = 0.29F, .angle = 76, .lobes = 8}},
  {.name = "reeds",
   .tiers = {{{.count = 22, .length = 1.9F, .outline = {1, 0.9F, 0.7F}, .first_angle = 1, .last_angle = 9,
               .rise = -0.35F, .gnarl = 0.02F}}},
   .stand = 0.7F,
   .foliage = {.form = Form::blades, .length = 1.9F, .width = 0.3F},
   .leaf = {.length = 1.7F, .width = 0.02F}},
  {.name = "fallen_trunk",
   .tiers = {{{.count = 1, .length = 6, .thickness = 0.36F, .first_angle = 90, .last_angle = 90, .gnarl = 0.025F,
               .tip = 0.6F},
              {.count = 7, .length = 0.85F, .thickness = 0.32F, .first = 0.3F, .last = 0.92F, .outline = {0.7F, 1, 0.7F},
               .first_angle = 65, .last_angle = 50, .gnarl = 0.2F, .tip = 0.55F}}},
   .flare = 0.35F,
   .is_stiff = true,
   .bark = {.color = rgb(0x7A6A56), .moss = 0.45F}},
}};
// clang-format on

}  // namespace

const Species* find_species(std::string_view name) {
  if (name == "broadleaf") name = "oak";
  if (name == "bush") name = "shrub";
  const auto found = std::ranges::find(all_species, name, &Species::name);
  return found == all_species.end() ? nullptr : &*found;
}

Species reshaped(Species species, const PlantShape& shape) {
  // A plant with no single trunk is all limbs.
  const std::size_t limbs = species.tiers[0].count > 1 ? 0 : 1;
  species.tiers[limbs].length *= static_cast<float>(shape.width);
  species.tiers[limbs].count = std::max(species.tiers[limbs].count * static_cast<float>(shape.branches), 2.0F);
  for (std::size_t i = 0; i < species.tiers.size(); ++i) {
    // The trunk stays where a body collides with it.
    if (i < limbs) continue;
    species.tiers[i].rise -= static_cast<float>(1.5 * shape.droop);
    species.tiers[i].gnarl *= static_cast<float>(shape.gnarl);
  }
  species.foliage.count *= static_cast<float>(shape.foliage);
  species.foliage.rise -= static_cast<float>(shape.droop);
  species.leaf.length *= static_cast<float>(shape.leaf_size);
  species.bark.color = shape.bark.value_or(species.bark.color);
  return species;
}

}  // namespace knoll::plants
