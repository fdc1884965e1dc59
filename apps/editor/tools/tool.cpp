#include "tools/tool.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/limits.hpp"
#include "paint/textures.hpp"
#include "world/query/cells.hpp"
#include "world/query/editing.hpp"
#include "world/settings/biome_settings.hpp"

namespace knoll::editor {

std::span<const ToolInfo> tools() {
  static constexpr std::array<ToolInfo, 14> all{{
      {Tool::select, "select", 'V', "Select things, and move, turn and scale them", ""},
      {Tool::place, "place", 'O', "Place an object, a marker or a lake", ""},
      {Tool::road, "road", 'R', "Draw a road", ""},
      {Tool::river, "river", 'I', "Draw a river", ""},
      {Tool::paint, "paint", 'B', "Paint a material, a forest or a zone", "With"},
      {Tool::erase, "erase", 'X', "Erase scattered objects, or from a zone", "Erase"},
      {Tool::raise, "raise", 'U', "Raise the ground", "Shape"},
      {Tool::lower, "lower", 'L', "Lower the ground", "Shape"},
      {Tool::flatten, "flatten", 'T', "Flatten the ground to where the stroke starts", "Shape"},
      {Tool::smooth, "smooth", 'M', "Smooth the ground", "Shape"},
      {Tool::ramp, "ramp", 'G', "Make an even grade from where a drag starts to where it ends", "Shape"},
      {Tool::dig, "dig", 'L', "Dig into the rock", ""},
      {Tool::fill, "fill", 'U', "Add rock", "Material"},
      {Tool::mark, "mark", 'K', "Mark cells as open or filled", "Cells"},
  }};
  return all;
}

const ToolInfo& info_of(Tool tool) {
  KNOLL_ASSERT(static_cast<std::size_t>(tool) < tools().size());
  return tools()[static_cast<std::size_t>(tool)];
}

bool can_use(Tool tool, const World& world) {
  const Abilities can = world.abilities();
  if (tool == Tool::mark) return can.has_cells;
  if (tool == Tool::dig || tool == Tool::fill) return can.has_voxels;
  return can.has_maps || (!is_sculpting(tool) && tool != Tool::road && tool != Tool::river);
}

std::vector<BrushTarget> targets_of(Tool tool, const Settings& settings, const Zones& zones, const World& world) {
  if (tool == Tool::mark) return {{"open"}, {"filled"}, {"breakable"}, {"unbreakable"}};
  if (is_sculpting(tool)) return {{"finish"}, {"height"}};
  std::vector<BrushTarget> targets;
  const auto add = [&](const BrushTarget& target) {
    if (!target.name.empty() && std::ranges::count(targets, target) == 0) targets.push_back(target);
  };
  const std::vector<MaterialSettings>& materials =
      settings.materials.empty() ? world.settings().materials : settings.materials;
  if (tool == Tool::paint || tool == Tool::fill) {
    for (const MaterialSettings& material : materials) add({material.name});
    for (const BiomeSettings& biome : *world.settings().biomes) {
      for (const MaterialSettings& material : biome.materials) add({material.name});
    }
  }
  if (tool == Tool::erase) {
    targets.emplace_back();
    for (const std::string& rule : suggestions_for(settings, {{"clearings", "rules"}})) add({rule});
  }
  if (tool == Tool::paint || tool == Tool::erase) {
    for (const auto& entry : zones) add({entry.first, BrushTarget::Sort::zone});
  }
  if (tool != Tool::paint) return targets;
  add({"forest", BrushTarget::Sort::new_forest});
  for (const std::string& texture : built_in_texture_names()) {
    if (std::max(materials.size(), world.palette().size()) < limits::materials &&
        std::ranges::count(targets, BrushTarget{texture}) == 0)
      add({texture, BrushTarget::Sort::new_material, settings.materials.empty()});
  }
  return targets;
}

BrushTarget usual_target(Tool tool, std::span<const BrushTarget> targets) {
  const auto dirt = std::ranges::find(targets, "dirt", &BrushTarget::name);
  if (tool == Tool::paint && dirt != targets.end()) return *dirt;
  return targets.empty() ? BrushTarget() : targets.front();
}

std::string label_of(Tool tool, const BrushTarget& target) {
  if (target.sort == BrushTarget::Sort::zone) return "Zone: " + target.name;
  if (target.sort != BrushTarget::Sort::plain) return "New " + target.name;
  if (is_sculpting(tool)) return target.name == "finish" ? "After erosion" : "Before erosion";
  return target.name.empty() ? "All scatter" : target.name;
}

Range radii_for(Tool tool, const World& world) {
  const double cell = world.domain().spacing(0);
  const double least = std::min(world.scale().to_game(0.25), cell / 2);
  if (tool == Tool::dig || tool == Tool::fill) return {least, 30 * cell};
  if (tool == Tool::mark) return {cell_size_of(world) / 2, 12 * cell_size_of(world)};
  const double curvature = world.domain().curvature();
  return {least,
          curvature > 0 ? std::max(0.7 / curvature, 6 * cell) : (world.abilities().has_maps ? 1000 : 200) * cell};
}

}  // namespace knoll::editor
