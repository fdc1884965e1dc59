#include "reference/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/assert.hpp"
#include "recipe/literal.hpp"
#include "recipe/reader.hpp"
#include "world/settings/settings.hpp"

namespace knoll {
namespace {

std::string table_of(const Params& params) {
  if (std::ranges::none_of(params, [](const Param& param) { return param.get != nullptr; })) return {};
  std::string text = "| Key | Default | Takes | Meaning |\n|---|---|---|---|\n";
  for (const Param& param : params) {
    if (!param.get) continue;
    const std::string usual = literal_of(param);
    std::string shown = usual.empty() || usual == "\"\"" ? "none" : "`" + usual + "`";
    if (param.is_required) shown = "required";
    text += fmt::format("| `{}` | {} | {} | {} |\n", param.key, shown, expectation(param), param.summary);
  }
  return text;
}

/// Documents a list whose items have a `type`: first one table of the keys that all types share, then a section for
/// each type.
std::string variants_of(const ListAccess& items) {
  KNOLL_ASSERT(!items.variants.empty());
  const auto rows_of = [&](std::size_t variant, bool shared) {
    Params rows = items.append(variant);
    std::erase_if(rows, [&](const Param& row) { return row.is_shared != shared; });
    return table_of(rows);
  };
  std::string text =
      fmt::format("\nEvery {} has a `type`, that type's keys, and these:\n\n{}", items.noun(), rows_of(0, true));
  for (std::size_t variant = 0; variant < items.variants.size(); ++variant) {
    const Variant& about = items.variants[variant];
    text += fmt::format("\n### `type = \"{}\"`\n\n{}.\n\n{}", about.name, about.summary, rows_of(variant, false));
  }
  return text;
}

/// Appends a section for each nested table and list. `described` holds the item types that are already documented, so
/// that a type used by several lists has its keys listed only once.
void add_sections(std::string& text, const Params& params, const std::string& prefix,
                  std::set<std::string_view>& described) {
  for (const Param& param : params) {
    const std::string path = prefix + std::string(param.key);
    if (param.type == ParamType::table) {
      text += fmt::format("\n## `[{}]`\n\n{}.\n\n{}", path, param.summary, table_of(param.members()));
      add_sections(text, param.members(), path + ".", described);
    } else if (param.type == ParamType::list || param.type == ParamType::named) {
      const bool is_named = param.type == ParamType::named;
      const ListAccess items = is_named ? param.by_name("NAME").items : param.items;
      text += fmt::format("\n## `[[{}{}]]`\n\n{}. At most {}.\n", path, is_named ? ".NAME" : "", param.summary,
                          param.hard.high);
      if (!described.insert(items.item_type).second) continue;
      text += items.variants.empty() ? "\n" + table_of(items.append(0)) : variants_of(items);
      for (std::size_t variant = 0; variant < std::max<std::size_t>(items.variants.size(), 1); ++variant) {
        add_sections(text, items.append(variant), path + ".", described);
      }
    }
  }
}

}  // namespace

std::string recipe_reference() {
  std::string text = R"(# The recipe

<!-- Made by `knoll reference`. To change it, edit the parameter declarations and run scripts/update-docs. -->

A recipe is a TOML file. Lengths are metres and angles degrees. X is east, Y is up and Z is south, as in glTF.
Paths are relative to the recipe. A key such as `warp_scale` gets a warning if the key that it works with is left out.
Only `format`, `kind` and a shape are needed:

```toml
format = 2
kind = "endless"

[[height]]
type = "noise"
scale = 400
amplitude = 60
```

A stack of layers starts at 0 and is worked through first to last. A *source* (`noise`, `dunes`) makes values of its
own, which are added. A *filter* (`terrace`, `gullies`) reshapes what is there. No layer's result leaves ±10^9.

For completion in a text editor, save `knoll schema` as `recipe.schema.json` and begin the recipe with the line
`#:schema recipe.schema.json`.

)";
  Settings settings;
  const Params params = describe(settings);
  text += "## The world\n\n" + table_of(params);
  std::set<std::string_view> described;
  add_sections(text, params, "", described);
  text +=
      "\n## Built-in masks\n\nThese go wherever a field's name does, except in the layers that shape the ground.\n\n"
      "| Name | Value |\n|---|---|\n";
  for (const TraitInfo& trait : trait_infos) text += fmt::format("| `{}` | {} |\n", trait.name, trait.summary);
  return text +
         "| `temperature` | In °C; see `[climate]` |\n| `moisture` | From 0 to 1. It may also shape the ground, and is "
         "then noise alone |\n"
         "| `biome:NAME` | 1 inside that biome, fading to 0 across its border |\n"
         "| `flow` | 0 on ridges, rising to 1 along the streams that gather the most rain |\n"
         "| `wetness` | 1 where much water lingers on gentle ground, and beside rivers and lakes |\n"
         "| `sediment` | 0 on bare rock, 1 where erosion has left deep loose ground |\n"
         "| `curvature` | 1 on sharp crests, 0 on even ground, -1 in narrow hollows |\n"
         "| `beach` | 1 under the sea and on its beaches; see `[shore]` |\n"
         "| `banks` | 1 in rivers and lakes, fading as their banks climb |\n";
}

}  // namespace knoll
