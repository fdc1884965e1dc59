#pragma once

#include <any>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/param.hpp"
#include "field/program.hpp"

namespace knoll {

class LayerContext;

/// A source makes values of its own, and is added by default. A filter reshapes the layers before it, and replaces
/// them. A solid is united with them, and a hollow is carved out.
enum class LayerRole : std::uint8_t { source, filter, solid, hollow };

/// One kind of layer, with its settings struct hidden in a std::any.
struct LayerType {
  std::string_view name;
  LayerRole role;
  std::string_view summary;
  std::any (*make)();
  Params (*describe_settings)(std::any&);
  Step (*compile_settings)(const std::any&, LayerContext&);
};

/// Needs `Params describe(Settings&)` and `Step compile(const Settings&, LayerContext&)`.
template <class Settings>
LayerType layer_type(std::string_view name, LayerRole role, std::string_view summary) {
  return {name,
          role,
          summary,
          [] { return std::any(Settings{}); },
          [](std::any& settings) { return describe(std::any_cast<Settings&>(settings)); },
          [](const std::any& settings, LayerContext& context) {
            return compile(std::any_cast<const Settings&>(settings), context);
          }};
}

std::span<const LayerType> layer_types();

struct Layer {
  const LayerType* type = nullptr;
  std::any settings = {};
  std::string name = {};
  std::optional<Seed> salt = {};
  std::optional<Blend> blend = {};
  double smoothness = 10;
  Input mask = {1};
  bool mute = false;
};

using Stack = std::vector<Layer>;
using NamedStacks = std::map<std::string, Stack>;

Param stack_param(std::string_view key, Stack& stack);

/// The `name` and `salt` parameters, which every list item that draws random numbers has.
Params describe_identity(std::string& name, std::optional<Seed>& salt);

}  // namespace knoll
