#pragma once

// The viewport's tools, and their options.

#include <span>

#include "recipe/document.hpp"
#include "world/world.hpp"

namespace knoll::editor {

/// The brushes come last, from `paint` on.
enum class Tool : std::uint8_t {
  select,
  place,
  road,
  river,
  paint,
  erase,
  raise,
  lower,
  flatten,
  smooth,
  ramp,
  dig,
  fill,
  mark
};

struct ToolInfo {
  Tool tool;
  std::string_view name;
  char key;  ///< Tools that no world has both of may share one.
  std::string_view help;
  std::string_view target;  ///< The label of the tool's target list, or empty if it has no target.
};

std::span<const ToolInfo> tools();
const ToolInfo& info_of(Tool tool);
bool can_use(Tool tool, const World& world);
inline bool is_brush(Tool tool) { return tool >= Tool::paint; }
inline bool is_sculpting(Tool tool) { return tool >= Tool::raise && tool <= Tool::ramp; }

/// What a brush works on or with.
struct BrushTarget {
  enum class Sort : std::uint8_t { plain, zone, new_forest, new_material };

  /// A plain one is a material, a scatter rule, a stack of layers or a state of cells, depending on the tool.
  std::string name = {};
  Sort sort = Sort::plain;
  bool is_first = false;  ///< Of a new material, whether the world has only its default ones so far.

  bool operator==(const BrushTarget&) const = default;
};

/// The targets that a tool can have, and the one that it starts with. `settings` has what the recipe includes, but only
/// its own `zones` can be painted.
std::vector<BrushTarget> targets_of(Tool tool, const Settings& settings, const Zones& zones, const World& world);
BrushTarget usual_target(Tool tool, std::span<const BrushTarget> targets);
std::string label_of(Tool tool, const BrushTarget& target);

/// The range of brush radii that suits a world, in game metres.
Range radii_for(Tool tool, const World& world);

/// Something that the `place` tool can put down.
struct Placeable {
  std::string name = "marker";
  Document::Members members = {};  ///< Its keys, but for its name and its place.
  bool is_lake = false;

  bool operator==(const Placeable&) const = default;
};

/// Lengths are game metres.
struct ToolState {
  Tool tool = Tool::select;
  double radius = 30;
  double strength = 0.6;
  BrushTarget target = {};
  double width = 5;  ///< Of a road or a river.
  Placeable placeable = {};
};

}  // namespace knoll::editor
