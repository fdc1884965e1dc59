#include "field/layer.hpp"

#include "base/limits.hpp"

namespace knoll {
namespace {

Param smoothness_param(Layer& layer) {
  Param row =
      param("smoothness", layer.smoothness)
          .limits(1e-6, 1e6)
          .slider(0.01, 200)
          .help("The difference in value over which the smooth blends, and those of solids, round their crease");
  if (layer.type->role == LayerRole::solid || layer.type->role == LayerRole::hollow) return row;
  for (const char* blend : {"smooth_min", "smooth_max", "union", "difference", "intersection"})
    row.companions.push_back({"blend", blend});
  return row;
}

Params describe(Layer& layer) {
  Params shared =
      describe_identity(layer.name, layer.salt) +
      Params{choice("blend", layer.blend,
                    {"add", "subtract", "multiply", "min", "max", "replace", "smooth_min", "smooth_max", "union",
                     "difference", "intersection"})
                 .automatic()
                 .help("How it joins the layers before it. By default a source adds, a filter replaces, a solid "
                       "makes a union and caves make a difference"),
             smoothness_param(layer),
             param("mask", layer.mask).limits(0, 1).help("Where it applies: not at all at 0, wholly at 1"),
             param("mute", layer.mute).help("Leaves the layer out")};
  for (Param& row : shared) row.is_shared = true;
  return layer.type->describe_settings(layer.settings) + std::move(shared);
}

}  // namespace

Params describe_identity(std::string& name, std::optional<Seed>& salt) {
  return {param("name", name).help("What messages and `--set` call it"),
          param("salt", salt)
              .automatic()
              .help("Sets its randomness apart from the rest. By default its name, else its place")};
}

Param stack_param(std::string_view key, Stack& stack) {
  Param row{.key = key, .type = ParamType::list, .hard = {0, limits::layers}};
  row.items.item_type = "layer";
  for (const LayerType& type : layer_types()) row.items.variants.push_back({std::string(type.name), type.summary});
  row.items.size = [&stack] { return stack.size(); };
  row.items.item = [&stack](std::size_t position) { return describe(stack[position]); };
  row.items.variant = [&stack](std::size_t position) {
    return static_cast<std::size_t>(stack[position].type - layer_types().data());
  };
  row.items.append = [&stack](std::size_t variant) {
    const LayerType& type = layer_types()[variant];
    stack.push_back({.type = &type, .settings = type.make()});
    return describe(stack.back());
  };
  return row;
}

}  // namespace knoll
