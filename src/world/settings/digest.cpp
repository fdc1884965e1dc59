#include "world/settings/digest.hpp"

#include "base/unicode.hpp"
#include "recipe/literal.hpp"
#include "world/settings/settings.hpp"

namespace knoll {

void add_values(Digest& digest, const Params& params) {
  for (const Param& param : params) {
    if (param.is_appearance) continue;
    digest.add(composed(param.key));
    if (param.get) digest.add(composed(literal(param.get())));
    if (param.type == ParamType::table) add_values(digest, param.members());
    for (std::size_t i = 0; param.type == ParamType::list && i < param.items.size(); ++i) {
      digest.add(param.items.variants.empty() ? "" : param.items.variants[param.items.variant(i)].name);
      add_values(digest, param.items.item(i));
    }
    if (param.type != ParamType::named) continue;
    for (const std::string& name : param.names()) add_values(digest, {param.by_name(name)});
  }
}

void add_settings(Digest& digest, Settings settings) {
  settings.format = newest_format;
  add_values(digest, describe(settings));
}

Random randomness_of(const Seed& seed) { return Random{}.with(composed(seed.text)); }

}  // namespace knoll
