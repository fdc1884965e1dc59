#pragma once

// From the path of a brush over the ground to a stroke in the recipe.

#include <span>

#include "view/camera/rig.hpp"
#include "view/live/recompiler.hpp"

namespace knoll::editor {

enum class Tool : std::uint8_t { navigate, paint, erase, raise, lower, flatten, dig, fill, mark };

struct ToolInfo {
  Tool tool;
  std::string_view name;
  std::string_view help;
  std::string_view target;  ///< What its choice is of; empty if it has none.
};

std::span<const ToolInfo> tools();
const ToolInfo& info_of(Tool tool);
bool can_use(Tool tool, const World& world);

struct BrushState {
  Tool tool = Tool::navigate;
  double radius = 30;  ///< Game metres.
  double strength = 0.6;
  /// A zone, a material, or what cells become. To paint with none is to begin a forest.
  std::string target = {};
};

/// What `target` can be.
Names targets_of(Tool tool, const Settings& settings, const World& world);
/// The radii that suit a world.
Range radii_for(Tool tool, const World& world);

/// The zone that painting with no target makes.
std::string new_forest_name(const Recipe& recipe);

/// `path` is not empty.
Status add_stroke(Recipe& recipe, const World& world, const BrushState& brush, std::span<const Pick> path);

/// The ground that the last step of the path changes.
Ball reach_of(const World& world, const BrushState& brush, std::span<const Pick> path);

/// Points on the ground round a brush.
std::vector<DVec3> ring_around(const World& world, const Pick& middle, double radius, Scratch& scratch);

}  // namespace knoll::editor
