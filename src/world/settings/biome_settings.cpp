#include "world/settings/biome_settings.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace knoll {

Params describe(BiomeSettings& biome) {
  const auto altitude = [](std::string_view key, std::optional<Level>& member) {
    return param(key, member).unit("m").slider(-500, 3000);
  };
  return {
      param("name", biome.name).required().help("What a game, messages and `--set` call it"),
      param("salt", biome.salt)
          .automatic()
          .help("Sets its patches and its objects apart from the rest. By default its name"),
      param("temperature", biome.temperature)
          .unit("°C")
          .limits(-1000, 1000)
          .slider(-40, 50)
          .help("The temperatures that suit it. A place that suits no biome gets the nearest"),
      param("moisture", biome.moisture).limits(0, 1).help("The moisture that suits it. An end at 0 or 1 is open"),
      altitude("min_altitude", biome.min_altitude)
          .help("The lowest ground that suits it. Anywhere in a biome, `\"90%\"` is the altitude that 90% of the land "
                "lies below"),
      altitude("max_altitude", biome.max_altitude).help("The highest ground that suits it"),
      param("priority", biome.priority)
          .limits(-1000, 1000)
          .slider(0, 5)
          .help("Where several biomes suit a place the highest priority wins, and among equals the later biome"),
      param("share", biome.share)
          .limits(0, 1)
          .help("The share of the land that it takes, in patches. With ranges, it takes the land that suits it best"),
      param("scale", biome.scale)
          .unit("m")
          .limits(1e-3, 1e9)
          .slider(100, 1e5)
          .automatic()
          .works_with("share")
          .help("Size of those patches. By default the climate's `scale`"),
      param("mask", biome.mask)
          .limits(0, 1)
          .help("Where the climate or a share may put it: nowhere at 0, anywhere at 1"),
      param("zone", biome.zone)
          .limits(0, 1)
          .automatic()
          .help("Where it is painted over all others. By default the zone that has its name, if there is one"),
      param("height_blend", biome.height_blend)
          .limits(0, 2)
          .slider(0, 0.5)
          .help("The moisture over which its heights fade at its border; 40 °C count as 1, and so does half of the "
                "land's altitudes"),
      param("surface_blend", biome.surface_blend)
          .limits(0, 2)
          .slider(0, 0.5)
          .help("The same for its materials and scatter"),
      param("mute", biome.mute).help("It lies nowhere. It keeps its number, as do its materials and rules"),
      stack_param("height", biome.height)
          .help("Layers that follow the recipe's `[[height]]` where the biome lies, before any erosion"),
      list("materials", "material", biome.materials)
          .limits(0, limits::materials)
          .help("What covers the biome, each laid over those before. Materials of one name count as one in the whole "
                "world"),
      list("scatter", "scatter_rule", biome.scatter)
          .limits(0, limits::scatter_rules)
          .help("Objects strewn over the biome. A game knows a rule as `BIOME/RULE`"),
  };
}

Param biomes_param(BiomeList& biomes) {
  return list<BiomeSettings>("biomes", "biome", biomes)
      .limits(0, most_biomes)
      .help("Named bundles of height layers, materials and scatter, placed by climate, by share or by painting");
}

std::string biome_rule_name(const BiomeSettings& biome, std::size_t rule) {
  return biome.name + '/' + rule_name(biome.scatter[rule].name, Path{{"scatter"}} / rule);
}

void suit_climate_to_biomes(Settings& settings, const std::function<bool(const Path&)>& is_written) {
  const auto follows_climate = [](const BiomeSettings& biome) { return biome.temperature || biome.moisture; };
  if (std::ranges::none_of(*settings.biomes, follows_climate)) return;
  const auto usual = [&](const char* key, double& member, double value) {
    if (!is_written({{"climate", key}})) member = value;
  };
  Climate& climate = settings.climate;
  usual("rain_shadow", climate.rain_shadow, 0.3);
  usual("coasts", climate.coasts, 0.1);
  usual("rivers", climate.rivers, 0.25);
  if (settings.kind == Kind::planet) return;
  // A flat world lies on the equator, where it would be hot all over.
  usual("equator", climate.equator, 14);
  usual("variation", climate.variation, 10);
}

void keep_only_shapes(BiomeList& biomes) {
  if (std::ranges::all_of(biomes, [](const BiomeSettings& biome) { return biome.height.empty(); })) biomes.clear();
  for (BiomeSettings& biome : biomes) {
    biome.materials.clear();
    biome.scatter.clear();
    biome.surface_blend = 0;
  }
}

}  // namespace knoll
