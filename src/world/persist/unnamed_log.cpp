#include "world/persist/unnamed_log.hpp"

#include <algorithm>
#include <array>

#include "base/unicode.hpp"
#include "world/edits/digging.hpp"
#include "world/edits/edits.hpp"
#include "world/query/queries.hpp"

namespace knoll {
namespace {

/// That version logged no dig that took nothing away.
bool digs_thin_air(const World& world, std::span<const LoggedEdit> entries, Scratch& scratch) {
  constexpr std::size_t most_tried = 64;
  World dug = world;
  for (const LoggedEdit& entry : entries) {
    const Brush* const brush = std::get_if<Brush>(&entry.edit);
    if (brush == nullptr) continue;
    const Result<BrushResult> next = with_brush(dug, *brush, scratch);
    if (!next || dug.history().size() == most_tried) return false;
    if (brush->action == Brush::Action::dig && next->world.history().size() == dug.history().size()) return true;
    dug = next->world;
  }
  return false;
}

bool is_on_ground(const World& world, const DVec3& point, Scratch& scratch) {
  const std::array points{point};
  return check_points(world, points) &&
         length(world.ground().settle(points, scratch)[0] - point) < 0.25 * world.domain().spacing(0);
}

}  // namespace

Verdict judge_unnamed_log(const World& world, std::span<const LoggedEdit> entries, Scratch& scratch) {
  std::size_t removals = 0;
  std::size_t grounded = 0;
  for (const LoggedEdit& entry : entries) {
    const Removal* const removal = std::get_if<Removal>(&entry.edit);
    if (removal == nullptr) continue;
    // An id comes from the seed.
    if (without_object(world, *removal, scratch)) return Verdict::own;
    ++removals;
    grounded += is_on_ground(world, removal->position, scratch) ? 1U : 0U;
  }
  // That version gave such a seed another world, and its saves must load all the same.
  if (const std::string& seed = world.settings().seed.text; composed(seed) != seed) return Verdict::unknown;
  // A patch may have taken the objects away, but not the ground that they stood on. Only a site takes its ground with
  // it.
  const std::size_t telling = world.settings().sites.empty() ? 1 : 8;
  const bool is_elsewhere = (removals >= telling && 4 * grounded < removals) || digs_thin_air(world, entries, scratch);
  return is_elsewhere ? Verdict::another : Verdict::unknown;
}

}  // namespace knoll
