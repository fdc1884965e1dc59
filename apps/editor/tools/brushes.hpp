#pragma once

// Turns the path of a brush over the ground into strokes in the recipe.

#include <span>

#include "tools/tool.hpp"
#include "view/camera/rig.hpp"

namespace knoll::editor {

/// Writes a brush's path into the recipe. `path` must not be empty.
Status add_stroke(Recipe& recipe, const World& world, const ToolState& brush, std::span<const Pick> path);

/// The target that exists once a stroke has been added to `recipe`. It differs only for a new forest or material.
BrushTarget target_after_stroke(const Recipe& recipe, const World& world, const BrushTarget& target);

/// Whether the last step of the path passes over anything that the eraser removes.
bool finds_scatter(const World& world, const ToolState& brush, std::span<const Pick> path, Scratch& scratch);

/// A ball around the ground that the last step of the path changes.
Ball reach_of(const World& world, const ToolState& brush, std::span<const Pick> path);

/// The brush's outline, as points projected onto the ground.
std::vector<DVec3> ring_around(const World& world, const Pick& middle, double radius, Scratch& scratch);

}  // namespace knoll::editor
