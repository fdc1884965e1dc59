#include "world/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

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

/// A game and a bake tell rules apart by name, and ids come from salts.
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
  for (std::size_t i = 0; i < settings.sites.size(); ++i) {
    const std::string& name = settings.sites[i].name;
    if (name.empty() || std::ranges::count(settings.scatter, name, &ScatterSettings::name) == 0) continue;
    faults.push_back({.message = fmt::format("a scatter rule is also named '{}'", name),
                      .hint = "give one of them another name",
                      .path = Path{{"sites"}} / i / "name"});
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

}  // namespace

void check_settings(const Settings& settings, const Recipe& recipe, Diagnostics& faults) {
  check_shape(settings, faults);
  check_rules(settings, faults);
  if (!has_errors(faults)) warn_of_idle_keys(settings, recipe, faults);
}

}  // namespace knoll
