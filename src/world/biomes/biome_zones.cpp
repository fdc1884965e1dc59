#include "world/biomes/biome_zones.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "world/settings/biome_settings.hpp"
#include "world/settings/file_names.hpp"

namespace knoll {
namespace {

/// Whether two names differ only in case, and in one letter or in the order of two neighbours.
bool is_slip_for(std::string_view name, std::string_view other) {
  // Only this bit tells a letter's two cases apart.
  const auto is_same = [](char a, char b) {
    return (static_cast<unsigned char>(a) | 0x20U) == (static_cast<unsigned char>(b) | 0x20U);
  };
  for (; !name.empty() && !other.empty() && is_same(name.front(), other.front()); name.remove_prefix(1))
    other.remove_prefix(1);
  for (; !name.empty() && !other.empty() && is_same(name.back(), other.back()); name.remove_suffix(1))
    other.remove_suffix(1);
  if (name.size() == 2 && other.size() == 2) return is_same(name[0], other[1]) && is_same(name[1], other[0]);
  return name.size() <= 1 && other.size() <= 1;
}

}  // namespace

void warn_of_misspelt_zones(const Settings& settings, FieldCompiler& fields) {
  for (const auto& zone : settings.zones) {
    const std::string& name = zone.first;
    const auto is_meant = [&](const BiomeSettings& biome) { return is_slip_for(name, biome.name); };
    const auto biome = std::ranges::find_if(*settings.biomes, is_meant);
    if (fields.used.contains(name) || biome == settings.biomes->end() || biome->name == name) continue;
    fields.diagnostics.push_back(
        {.message = fmt::format("the zone '{}' paints no biome, and nothing else uses it", name),
         .hint = fmt::format("did you mean '{}'?", biome->name),
         .path = {{"zones", name}},
         .about_key = true,
         .severity = Severity::warning});
  }
}

void warn_of_empty_biomes(const Settings& settings, Diagnostics& faults) {
  const auto is_empty = [](const BiomeSettings& biome) {
    return biome.height.empty() && biome.materials.empty() && biome.scatter.empty();
  };
  for (std::size_t i = 0; i < settings.biomes->size(); ++i) {
    const BiomeSettings& biome = (*settings.biomes)[i];
    if (biome.mute || !is_empty(biome)) continue;
    const auto meant = std::ranges::find_if(*settings.biomes, [&](const BiomeSettings& other) {
      return !is_empty(other) && other.name.size() > 3 && is_slip_for(biome.name, other.name);
    });
    const std::string built_in = std::string(biome_mask_prefix) + biome.name;
    if (meant == settings.biomes->end() && !built_in_include(built_in)) continue;
    faults.push_back({.message = fmt::format("the biome '{}' has no height layers, materials or scatter", biome.name),
                      .hint = meant != settings.biomes->end()
                                  ? fmt::format("did you mean '{}'?", meant->name)
                                  : fmt::format(R"(for the library's, write include = ["{}"])", built_in),
                      .path = biome_path(i) / "name",
                      .severity = Severity::warning});
  }
}

}  // namespace knoll
