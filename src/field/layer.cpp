#include "field/layer.hpp"

#include "base/limits.hpp"

namespace knoll {
namespace {

Params describe(Layer& layer) { return layer.type->describe_settings(layer.settings) + describe_common(layer); }

}  // namespace

Params describe_identity(std::string& name, std::optional<Seed>& salt) {
  return {param("name", name).help("What messages and `--set` call it"),
          param("salt", salt).help("Sets its randomness apart from the rest. By default its name, else its place")};
}

Params describe_common(Layer& layer) {
  return describe_identity(layer.name, layer.salt) +
         Params{choice("blend", layer.blend,
                       {"add", "subtract", "multiply", "min", "max", "replace", "smooth_min", "smooth_max", "union",
                        "difference", "intersection"})
                    .help("How it joins the layers before it. By default a source adds, a filter replaces, a solid "
                          "makes a union and caves make a difference"),
                param("smoothness", layer.smoothness)
                    .limits(1e-6, 1e6)
                    .slider(0.01, 200)
                    .help("The difference in value over which the smooth blends round their crease"),
                param("mask", layer.mask).limits(0, 1).help("Where it applies: not at all at 0, wholly at 1"),
                param("mute", layer.mute).help("Leaves the layer out")};
}

Param stack_param(std::string_view key, Stack& stack) {
  Param row{.key = key, .type = ParamType::list, .hard = {0, limits::layers}};
  row.items.noun = "layer";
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
