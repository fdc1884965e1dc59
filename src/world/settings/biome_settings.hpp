#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "world/settings/settings.hpp"

namespace knoll {

/// A set of biomes fits in the bits of a 32-bit number.
constexpr int most_biomes = 32;

/// With a biome's name after it, this names the mask of that biome.
constexpr std::string_view biome_mask_prefix = "biome:";

struct BiomeSettings {
  std::string name = {};
  std::optional<Seed> salt = {};
  std::optional<Range> temperature = {};
  std::optional<Range> moisture = {};
  std::optional<Level> min_altitude = {};
  std::optional<Level> max_altitude = {};
  int priority = 0;
  std::optional<double> share = {};
  std::optional<double> scale = {};
  Input mask = {1};
  std::optional<Input> zone = {};
  double height_blend = 0.15;
  double surface_blend = 0.04;
  bool mute = false;
  Stack height = {};
  std::vector<MaterialSettings> materials = {};
  std::vector<ScatterSettings> scatter = {};

  [[nodiscard]] bool has_ranges() const { return temperature || moisture || min_altitude || max_altitude; }
};

struct BiomeList : std::vector<BiomeSettings> {};

Params describe(BiomeSettings& biome);
Param biomes_param(BiomeList& biomes);

inline Path biome_path(std::size_t position) { return Path{{"biomes"}} / position; }

/// Whether a key of a biome is one of its lists: its height layers, materials or scatter rules.
inline bool is_biome_content(std::string_view key) { return key == "height" || key == "materials" || key == "scatter"; }

/// Whether a key of a biome says where it lies.
inline bool places_biome(std::string_view key) {
  return key == "temperature" || key == "moisture" || key == "min_altitude" || key == "max_altitude" ||
         key == "share" || key == "mask" || key == "zone";
}

/// What a game calls one of a biome's scatter rules, such as `forest/oaks`.
std::string biome_rule_name(const BiomeSettings& biome, std::size_t rule);

/// Where the climate places biomes, gives each key of `[climate]` that the recipe leaves out a value that suits them.
void suit_climate_to_biomes(Settings& settings, const std::function<bool(const Path&)>& is_written);

/// Takes out all that does not shape the ground.
void keep_only_shapes(BiomeList& biomes);

}  // namespace knoll
