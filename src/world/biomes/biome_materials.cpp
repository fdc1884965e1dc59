#include "world/biomes/biome_materials.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "recipe/reader.hpp"

namespace knoll {
namespace {

/// One material, as one biome places it.
struct BiomeCoat {
  std::size_t material;
  float variation;
  MaterialBlend blend;
  Condition condition;
};

Names look_of(MaterialSettings material) {
  Names values;
  for (const Param& row : describe(material)) {
    if (row.is_appearance) values.push_back(literal_of(row));
  }
  return values;
}

/// Returns the number of a biome's material in the world, where it is added if its name is new.
std::size_t number_for(const MaterialSettings& material, const Path& path, JoinedMaterials& all, Diagnostics& faults) {
  const auto namesake =
      material.name.empty() ? all.looks.end() : std::ranges::find(all.looks, material.name, &MaterialSettings::name);
  const auto number = static_cast<std::size_t>(namesake - all.looks.begin());
  if (namesake == all.looks.end()) {
    if (number == limits::materials) {
      faults.push_back(
          {.message = fmt::format("with this one the world and its biomes have more materials than the limit of {}",
                                  limits::materials),
           .hint = "materials of one name count once, so let biomes share some",
           .path = path});
    }
    all.looks.push_back(material);
    all.paths.push_back(path);
    all.underlay.materials.push_back(material.name);
    return number;
  }
  const Names plain = look_of({});
  const Names own = look_of(material);
  if (own == plain) return number;
  if (look_of(*namesake) == plain) {
    *namesake = material;
    all.paths[number] = path;
  } else if (own != look_of(*namesake) && all.paths[number].steps[0] == "biomes") {
    faults.push_back(
        {.message = fmt::format("an earlier biome gives '{}' another look, and that one counts", material.name),
         .hint = "give this material another name, or write the look that you want in [[materials]]",
         .path = path / "name",
         .severity = Severity::warning});
  }
  return number;
}

/// Lays a biome's materials from the top down, within its weight.
void paint_biome(std::span<const BiomeCoat> coats, std::span<const float> weights, Batch& batch,
                 const Underlay::Lay& lay) {
  const Buffer<> bare = batch.scratch.take(batch.size());
  const Buffer<> cover = batch.scratch.take(batch.size());
  std::ranges::copy(weights, bare.begin());
  for (std::size_t position = coats.size(); position-- > 1;) {
    const BiomeCoat& coat = coats[position];
    if (!coat.condition.evaluate(batch, cover, bare)) continue;
    const bool is_of_whole = coat.blend == MaterialBlend::weight;
    for (std::size_t i = 0; i < cover.size(); ++i) {
      cover[i] = std::min(cover[i] * (is_of_whole ? weights[i] : bare[i]), bare[i]);
      bare[i] -= cover[i];
    }
    lay(coat.material, coat.variation, cover);
  }
  if (!coats.empty()) lay(coats[0].material, coats[0].variation, bare);
}

}  // namespace

JoinedMaterials join_materials(const std::vector<MaterialSettings>& own, const BiomeList& settings,
                               std::shared_ptr<const Biomes> biomes, FieldCompiler& fields) {
  JoinedMaterials all{own, {}};
  for (std::size_t i = 0; i < own.size(); ++i) all.paths.push_back(Path{{"materials"}} / i);
  if (!biomes) return all;
  std::vector<std::vector<BiomeCoat>> coats(settings.size());
  for (std::size_t biome = 0; biome < settings.size(); ++biome) {
    for (std::size_t i = 0; i < settings[biome].materials.size(); ++i) {
      const MaterialSettings& material = settings[biome].materials[i];
      const Path path = biome_path(biome) / "materials" / i;
      BiomeCoat coat{number_for(material, path, all, fields.diagnostics), static_cast<float>(material.variation),
                     material.blend,
                     Condition(biomes->in_metres(material.where), {}, fields, path,
                               fields.seed.with(salt_of(material.salt, material.name, path)))};
      if (coat.material < limits::materials && (i == 0 || !material.mute)) coats[biome].push_back(std::move(coat));
    }
  }
  // Later stages still run after an error, and have room only for so many.
  all.looks.resize(std::min<std::size_t>(all.looks.size(), limits::materials));
  all.underlay.materials.resize(all.looks.size() - own.size());
  if (std::ranges::all_of(coats, [](const auto& list) { return list.empty(); })) return all;
  all.underlay.paint = [coats = std::move(coats), biomes = std::move(biomes)](Batch& batch, const Underlay::Lay& lay) {
    for (const Channel& biome : biomes->weights(batch))
      paint_biome(coats[biome.index], biome.values.empty() ? batch.values_of({.constant = 1}) : biome.values, batch,
                  lay);
  };
  return all;
}

void give_way_to_biomes(std::vector<MaterialSettings>& defaults, const BiomeList& biomes) {
  if (std::ranges::all_of(biomes, [](const BiomeSettings& biome) { return biome.materials.empty(); })) return;
  const auto is_inland = [](const MaterialSettings& own) { return own.name != "sand" && own.name != "banks"; };
  defaults.erase(std::remove_if(defaults.begin() + 1, defaults.end(), is_inland), defaults.end());
}

}  // namespace knoll
