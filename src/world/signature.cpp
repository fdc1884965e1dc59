#include "world/signature.hpp"

#include "recipe/literal.hpp"
#include "world/compiled.hpp"
#include "world/region.hpp"

namespace knoll {

void add_values(Digest& digest, const Params& params) {
  for (const Param& param : params) {
    if (param.is_appearance) continue;
    digest.add(param.key);
    if (param.get) digest.add(literal(param.get()));
    if (param.type == ParamType::table) add_values(digest, param.members());
    for (std::size_t i = 0; param.type == ParamType::list && i < param.items.size(); ++i) {
      digest.add(param.items.variants.empty() ? "" : param.items.variants[param.items.variant(i)].name);
      add_values(digest, param.items.item(i));
    }
    if (param.type != ParamType::named) continue;
    for (const std::string& name : param.names()) add_values(digest, {param.by_name(name)});
  }
}

std::uint64_t chunk_signature(const World& world) {
  Digest digest;
  Settings settings = world.settings();
  add_values(digest, describe(settings));
  // The size of a model decides which chunks hold it.
  for (const ObjectRule& rule : world.rules()) digest.add(std::array{rule.reach, static_cast<double>(rule.levels)});

  return digest.value();
}

std::uint64_t whole_map_signature(const World& world) {
  return world.compiled().region ? world.compiled().region->digest() : 0;
}

bool is_draft(const World& world) { return world.compiled().is_draft; }

}  // namespace knoll
