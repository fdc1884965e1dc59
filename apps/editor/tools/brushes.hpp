#pragma once

// Turns the path of a brush over the ground into strokes in the recipe.

#include <span>

#include "view/camera/rig.hpp"
#include "view/live/recompiler.hpp"

namespace knoll::editor {

enum class Tool : std::uint8_t { navigate, paint, erase, raise, lower, flatten, dig, fill, mark };

struct ToolInfo {
  Tool tool;
  std::string_view name;
  std::string_view help;
  std::string_view target;  ///< The label of the tool's target list, or empty if it has no target.
};

std::span<const ToolInfo> tools();
const ToolInfo& info_of(Tool tool);
bool can_use(Tool tool, const World& world);

struct BrushState {
  Tool tool = Tool::navigate;
  double radius = 30;  ///< Game metres.
  double strength = 0.6;
  /// A zone, a material or a cell state, depending on the tool. Painting with no target creates a new forest zone.
  std::string target = {};
};

/// The values that `BrushState::target` can take for a tool.
Names targets_of(Tool tool, const Settings& settings, const World& world);
/// The range of brush radii that suits a world, in game metres.
Range radii_for(Tool tool, const World& world);

/// The name of the zone that painting with no target would create.
std::string new_forest_name(const Recipe& recipe);

/// Writes a brush's path into the recipe. `path` must not be empty.
Status add_stroke(Recipe& recipe, const World& world, const BrushState& brush, std::span<const Pick> path);

/// A ball around the ground that the last step of the path changes.
Ball reach_of(const World& world, const BrushState& brush, std::span<const Pick> path);

/// The brush's outline, as points projected onto the ground.
std::vector<DVec3> ring_around(const World& world, const Pick& middle, double radius, Scratch& scratch);

}  // namespace knoll::editor
