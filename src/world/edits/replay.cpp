#include "world/edits/replay.hpp"

#include "world/edits/edits.hpp"
#include "world/edits/site_requests.hpp"

namespace knoll {

std::uint32_t material_of(const World& world, const Brush& brush, const std::string& name) {
  const Palette& palette = world.palette();
  const std::uint32_t index = brush.material;
  if (index < palette.size() && (name.empty() || palette.name(index) == name)) return index;
  for (std::uint32_t other = 0; other < palette.size(); ++other) {
    if (palette.name(other) == name) return other;
  }
  return index < palette.size() ? index : 0;
}

Result<BrushResult> redo(const World& world, const LoggedEdit& entry, Scratch& scratch) {
  const auto unreported = [](World edited) { return BrushResult{std::move(edited)}; };
  if (const auto* removal = std::get_if<Removal>(&entry.edit))
    return without_object(world, *removal, scratch).map(unreported);
  if (const auto* clearing = std::get_if<Clearing>(&entry.edit)) return with_clearing(world, *clearing).map(unreported);
  if (const auto* grant = std::get_if<SiteGrant>(&entry.edit))
    return with_grant(world, *grant, scratch).map(unreported);
  Brush brush = std::get<Brush>(entry.edit);
  brush.material = brush.has_material() ? material_of(world, brush, entry.material) : 0;
  return with_brush(world, brush, scratch);
}

World with_entry(const World& world, const Result<BrushResult>& outcome, LoggedEdit entry) {
  if (!outcome) return world.relogged(std::move(entry), {});
  return outcome->world.with_history(world.history()).relogged(std::move(entry), outcome->world.changes_from(world));
}

}  // namespace knoll
