#include <fmt/format.h>

#include "recipe/reference.hpp"
#include "world/settings/settings.hpp"

namespace knoll {

std::string recipe_reference() {
  std::string text = R"(# The recipe

<!-- Made by `knoll reference`. To change it, edit the parameter declarations and run scripts/update-docs. -->

A recipe is a TOML file. Lengths are metres and angles degrees. X is east, Y is up and Z is south, as in glTF.
Paths are relative to the recipe. A key such as `warp_scale` gets a warning if the key that it works with is left out.
Only `format`, `kind` and a shape are needed:

```toml
format = 1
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
  text += reference_tables(describe(settings));
  text +=
      "\n## Built-in masks\n\nThese go wherever a field's name does, except in the layers that shape the ground.\n\n"
      "| Name | Value |\n|---|---|\n";
  for (const TraitInfo& trait : trait_infos) text += fmt::format("| `{}` | {} |\n", trait.name, trait.summary);
  return text +
         "| `temperature` | In °C; see `[climate]` |\n| `moisture` | From 0 to 1. This one may also shape the ground "
         "|\n"
         "| `flow` | In a region: 0 on ridges, rising to 1 along the streams that gather the most rain |\n"
         "| `wetness` | In a region: 1 where much water lingers on gentle ground, and beside rivers and lakes |\n"
         "| `sediment` | In a region: 0 on bare rock, 1 where erosion has left deep loose ground |\n"
         "| `curvature` | In a region: 1 on sharp crests, 0 on even ground, -1 in narrow hollows |\n"
         "| `beach` | In a region: 1 under the sea and on its beaches; see `[shore]` |\n"
         "| `banks` | In a region: 1 in rivers and lakes, fading as their banks climb |\n";
}

std::string recipe_schema() {
  Settings settings;
  return json_schema(describe(settings));
}

}  // namespace knoll
