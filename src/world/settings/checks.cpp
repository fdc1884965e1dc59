#include "world/settings/checks.hpp"
#include "place/by_hand/settings.hpp"
#include "place/country/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "world/settings/biome_settings.hpp"

namespace knoll {
namespace {

void check_shape(const Settings& settings, Diagnostics& faults) {
  const bool already_said =
      std::ranges::any_of(faults, [](const Diagnostic& fault) { return fault.path == Path{{"height"}}; });
  if (!settings.height.empty() || already_said || settings.kind == Kind::volume || settings.kind == Kind::tiles) return;
  faults.push_back({.message = "the recipe gives the ground no shape",
                    .hint = "add a layer: the line [[height]], then type = \"noise\" and amplitude = 60",
                    .path = Path{{"height"}}});
}

/// Caves can only cut pits into a height field. A recipe that wants those says so, by giving the layer a `blend`.
void check_hollows(const Stack& heights, const Path& path, Diagnostics& faults) {
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const Layer& layer = heights[i];
    if (layer.type->role != LayerRole::hollow || layer.mute || layer.blend.value_or(Blend::carve) != Blend::carve)
      continue;
    faults.push_back({.message = fmt::format("[[height]] has one altitude for each place, so '{}' can only cut pits",
                                             layer.type->name),
                      .hint = fmt::format(R"(for caves, write kind = "volume" and [[density]]{})",
                                          layer.blend ? "" : R"(; for pits, blend = "difference")"),
                      .path = path / i / "type",
                      .severity = layer.blend ? Severity::warning : Severity::error});
  }
}

/// Reports differently named rules that have the same salt. Object ids come from the salt, so theirs would collide.
template <class Rules>
void check_identities(const Rules& rules, const Path& list, Diagnostics& faults) {
  std::map<std::string, std::string> names_by_salt;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const std::string name = rules[i].name.empty() ? fmt::format("{} {}", list.text(), i) : rules[i].name;
    const auto [earlier, is_new] = names_by_salt.try_emplace(salt_of(rules[i].salt, rules[i].name, list / i), name);
    if (is_new || earlier->second == name) continue;
    faults.push_back(
        {.message = fmt::format("this rule has the salt of '{}', so their objects would share ids", earlier->second),
         .hint = "give one of them another salt",
         .path = list / i / "salt"});
  }
}

void check_rules(const Settings& settings, Diagnostics& faults) {
  check_identities(settings.scatter, Path{{"scatter"}}, faults);
  check_identities(settings.sites, Path{{"sites"}}, faults);
  check_identities(settings.towns, Path{{"towns"}}, faults);
  const std::vector<ObjectSettings>& objects = settings.by_hand->objects;
  check_identities(objects, Path{{"objects"}}, faults);
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const std::string& name = objects[i].name;
    if (name.empty() || (std::ranges::count(settings.scatter, name, &ScatterSettings::name) == 0 &&
                         std::ranges::count(settings.sites, name, &SiteSettings::name) == 0))
      continue;
    faults.push_back({.message = fmt::format("a rule is also named '{}'", name),
                      .hint = "give one of them another name",
                      .path = Path{{"objects"}} / i / "name"});
  }
  for (std::size_t i = 0; i < settings.sites.size(); ++i) {
    const std::string& name = settings.sites[i].name;
    if (name.empty() || std::ranges::count(settings.scatter, name, &ScatterSettings::name) == 0) continue;
    faults.push_back({.message = fmt::format("a scatter rule is also named '{}'", name),
                      .hint = "give one of them another name",
                      .path = Path{{"sites"}} / i / "name"});
  }
}

/// A site rule with `every` has one site in each of its squares, on a pad.
void check_repeats(const Settings& settings, const Recipe& recipe, Diagnostics& faults) {
  for (std::size_t i = 0; i < settings.sites.size(); ++i) {
    const SiteSettings& rule = settings.sites[i];
    if (!rule.every) continue;
    const Path path = Path{{"sites"}} / i;
    const auto refuse = [&](std::string_view key, std::string_view why, std::string hint) {
      faults.push_back({.message = fmt::format("'{}' cannot be used with 'every', {}", key, why),
                        .hint = std::move(hint),
                        .path = path / key,
                        .about_key = true});
    };
    if (rule.count)
      refuse("count", "which gives one site at a time",
             "remove it, or write 'area' in place of 'every' for several in each square");
    if (recipe.has(path / "area")) refuse("area", "which is the side of the squares itself", "remove one of them");
    if (rule.on_lane)
      refuse("on_lane", "whose sites stand on pads",
             "for rare sites on lanes, write a 'count' under 1 in place of 'every'");
  }
}

void check_biomes(const Settings& settings, const Recipe& recipe, Diagnostics& faults) {
  for (std::size_t i = 0; i < settings.biomes->size(); ++i) {
    const BiomeSettings& biome = (*settings.biomes)[i];
    const Path name = biome_path(i) / "name";
    check_hollows(biome.height, biome_path(i) / "height", faults);
    if (biome.name.empty() && recipe.has(name) && std::ranges::count(faults, name, &Diagnostic::path) == 0)
      faults.push_back(
          {.message = "a biome's name cannot be empty", .hint = "a game tells biomes apart by it", .path = name});
  }
}

/// Keys that are sound in themselves, but that do nothing without another.
void warn_of_idle_keys(const Settings& settings, const Recipe& recipe, Diagnostics& faults) {
  const auto warn = [&](const Path& path, std::string message, std::string hint) {
    if (recipe.has(path))
      faults.push_back(
          {.message = std::move(message), .hint = std::move(hint), .path = path, .severity = Severity::warning});
  };
  if (!settings.lanes.width) warn({{"lanes"}}, "there are no lanes without a 'width'", "add width = 8");
  if (settings.kind == Kind::volume) return;
  if (settings.size && settings.size->y != 0)
    warn({{"size"}}, "a map's size has no height, so the middle number is not used", "write size = [x, z]");
  const auto warn_of_depths = [&](const auto& rules, const Path& list) {
    for (std::size_t i = 0; i < rules.size(); ++i) {
      if (rules[i].where.depth && rules[i].where.depth->low > 0)
        warn(list / i / "depth", "only a volume has ground at a 'depth', so this lies nowhere",
             "for ground under the sea, use 'max_altitude'");
    }
  };
  warn_of_depths(settings.materials, {{"materials"}});
  warn_of_depths(settings.scatter, {{"scatter"}});
}

void warn_of_idle_tables(const Settings& settings, const Recipe& recipe, Diagnostics& faults) {
  const WaterSettings& water = settings.water;
  const auto check = [&](const char* table, const char* key, bool is_at_work, const char* hint) {
    const Path path = Path{} / table;
    if (is_at_work || !recipe.has(path) || recipe.has(path / key)) return;
    faults.push_back({.message = fmt::format("'{}' does nothing without '{}'", table, key),
                      .hint = hint,
                      .path = path,
                      .about_key = true,
                      .severity = Severity::warning});
  };
  check("erosion", "strength", false, "add strength = 1");
  const bool has_drawn = !water.rivers.drawn.empty() || !water.lakes.drawn.empty();
  check("rivers", "count", water.has_waters() || has_drawn, "add count = 8, or else 'catchment'");
  check("lakes", "count", water.has_waters() || has_drawn,
        "add count = 1, or else rivers, which fill the ground's own hollows");
  check("shore", "sea_level", settings.sea_level || water.has_waters() || has_drawn,
        "add sea_level = 0 at the top, or else rivers");
}

void refuse_water(const Settings& settings, const Recipe& recipe, Diagnostics& faults) {
  WaterSettings steps;
  for (const Param& step : describe(steps)) {
    const Path path = Path{} / step.key;
    const auto is_natural = [&](const Param& key) { return key.key != "drawn" && recipe.has(path / key.key); };
    // A tile map has heights, so water can be drawn on it.
    if (!recipe.has(path) || (settings.kind == Kind::tiles && recipe.has(path / "drawn") &&
                              std::ranges::none_of(step.members(), is_natural)))
      continue;
    faults.push_back({.message = fmt::format("'{}' needs a region, endless land or a planet", step.key),
                      .hint = step.key == "erosion"
                                  ? R"(write kind = "region"; a 'gullies' layer erodes a world of any kind)"
                                  : R"(write kind = "region", or remove the table)",
                      .path = path,
                      .about_key = true});
  }
}

/// Keys that only another kind of world has.
void check_kind(const Settings& settings, const Recipe& recipe, Diagnostics& faults) {
  const auto refuse = [&](const char* key, std::string message, std::string hint) {
    faults.push_back({.message = std::move(message), .hint = std::move(hint), .path = {{key}}, .about_key = true});
  };
  if (takes_key(settings, "erosion")) {
    warn_of_idle_tables(settings, recipe, faults);
  } else {
    refuse_water(settings, recipe, faults);
  }
  if (settings.size && !takes_key(settings, "size"))
    refuse("size", "this kind of world has no size", "remove it, or write kind = \"region\"");
  if (!settings.finish.empty() && !takes_key(settings, "finish"))
    refuse("finish", "a volume has no heights to finish", "shape it with [[volume.strokes]]");
  if (!settings.biomes->empty() && !takes_key(settings, "biomes"))
    refuse("biomes", "biomes lie on heights, which a volume has not",
           "place its [[materials]] and [[scatter]] by 'temperature', 'moisture' or 'mask'");
  if (!settings.by_hand->roads.empty() && !takes_key(settings, "roads"))
    refuse("roads", "roads are drawn on heights, which a volume has not", "remove them; a town makes its own streets");
  const auto repeats =
      std::ranges::find_if(settings.towns, [](const TownSettings& town) { return town.every.has_value(); });
  if (repeats != settings.towns.end() && settings.kind == Kind::volume) {
    faults.push_back({.message = "towns repeat on heights, which a volume has not",
                      .hint = "remove it, and list each town",
                      .path = Path{{"towns"}} / static_cast<std::size_t>(repeats - settings.towns.begin()) / "every",
                      .about_key = true});
  }
  if (repeats == settings.towns.end() && *settings.highways != HighwaySettings()) {
    faults.push_back({.message = "there are no highways, since no town repeats",
                      .hint = "give a town 'every', or draw [[roads]] with route = true",
                      .path = {{"highways"}},
                      .about_key = true,
                      .severity = Severity::warning});
  }
  if (settings.radius && !takes_key(settings, "radius"))
    refuse("radius", "only a planet has a radius", "remove it, or write kind = \"planet\"");
}

}  // namespace

bool takes_key(const Settings& settings, std::string_view key) {
  const Kind kind = settings.kind;
  if (key == "size") return kind != Kind::endless && kind != Kind::planet;
  if (key == "radius") return kind == Kind::planet;
  if (key == "erosion" || key == "rivers" || key == "lakes" || key == "shore")
    return kind != Kind::volume && kind != Kind::tiles;
  if (key == "density" || key == "volume") return kind == Kind::volume;
  if (key == "height" || key == "sea_level" || key == "sites" || key == "finish" || key == "roads" || key == "biomes")
    return kind != Kind::volume;
  if (key == "tiles") return kind == Kind::tiles;
  if (key == "lanes" || key == "highways") return kind != Kind::volume && kind != Kind::tiles;
  return key != "towns" || kind != Kind::tiles;
}

bool takes_layer(const Settings& settings, std::string_view type) {
  return settings.kind == Kind::region || (type != "falloff" && type != "blur" && type != "sharpen");
}

bool has_known_kind(const Diagnostics& faults) {
  return std::ranges::count(faults, Path{{"kind"}}, &Diagnostic::path) == 0;
}

void check_settings(const Settings& settings, const Recipe& recipe, Diagnostics& faults) {
  check_shape(settings, faults);
  check_hollows(settings.height, {{"height"}}, faults);
  check_biomes(settings, recipe, faults);
  check_rules(settings, faults);
  check_repeats(settings, recipe, faults);
  if (!has_errors(faults)) warn_of_idle_keys(settings, recipe, faults);
  if (has_known_kind(faults)) check_kind(settings, recipe, faults);
}

}  // namespace knoll
