#include "world/persist/edit_log.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/float_mode.hpp"
#include "base/unicode.hpp"
#include "world/edit_ground.hpp"
#include "world/edits/digging.hpp"
#include "world/edits/edits.hpp"
#include "world/edits/site_requests.hpp"
#include "world/persist/edit_records.hpp"
#include "world/settings/digest.hpp"

namespace knoll {
namespace {

LogOrigin origin_of(const World& world) {
  return {static_cast<std::uint8_t>(world.settings().kind), randomness_of(world.settings().seed).bits};
}

tl::unexpected<Diagnostics> from_another_world(std::string_view why) {
  return failure(fmt::format("the edit log is from another world: {}", why),
                 "load the recipe with the kind, seed and shape that it was saved with");
}

bool is_possible(const World& world, const Edit& edit) {
  const Abilities abilities = world.abilities();
  if (std::holds_alternative<Brush>(edit)) return abilities.has_voxels;
  if (std::holds_alternative<Clearing>(edit)) return abilities.has_cells;
  return abilities.has_maps || std::holds_alternative<Removal>(edit);
}

/// A log of version 1 names neither its seed nor its ground. But the objects that it removed stood on that ground, so
/// it is from another world if each of them is both missing and further from the surface than an earthwork explains.
bool removals_lie_elsewhere(const World& world, std::span<const LoggedEdit> entries, Scratch& scratch) {
  const Settings& settings = world.settings();
  // That version gave such a seed another world, and its saves must load all the same.
  if (composed(settings.seed.text) != settings.seed.text) return false;
  double cut = settings.lanes.width ? settings.lanes.max_cut : 0;
  for (const TownSettings& town : settings.towns) cut = std::max(cut, town.max_cut);
  for (const SiteSettings& rule : settings.sites) cut = std::max({cut, rule.footprint.x, rule.footprint.z});
  bool has_removal = false;
  for (const LoggedEdit& entry : entries) {
    const Removal* const removal = std::get_if<Removal>(&entry.edit);
    if (removal == nullptr) continue;
    has_removal = true;
    if (distance_to_natural_ground(world, removal->position, scratch) <= cut + world.domain().cell() ||
        without_object(world, *removal, scratch))
      return false;
  }
  return has_removal;
}

Status check_origin(const World& world, const EditRecords& log, std::span<const LoggedEdit> fresh, Scratch& scratch) {
  const LogOrigin own = origin_of(world);
  const auto fits = [&](const LoggedEdit& entry) { return is_possible(world, entry.edit); };
  if (log.origin.value_or(own).kind != own.kind || !std::ranges::all_of(fresh, fits))
    return from_another_world("it is of another kind");
  if (log.origin.value_or(own).seed != own.seed) return from_another_world("it has another seed");
  if (!log.origin && removals_lie_elsewhere(world.unedited(), log.entries, scratch))
    return from_another_world("nothing that it removed stood on this ground");
  for (const LoggedEdit& entry : fresh) {
    if (const std::optional<DVec3> at = where_ground_differs(world, entry, scratch))
      return from_another_world(
          fmt::format("the ground under its edit at ({:.6g}, {:.6g}, {:.6g}) is another", at->x, at->y, at->z));
  }
  return {};
}

/// Applies the entries of a log, and keeps those that no longer apply.
class Replay {
 public:
  Replay(World world, Scratch& scratch) : world_(std::move(world)), scratch_(scratch) {}

  void apply(LoggedEdit entry) {
    const Result<World> next = std::visit([&](const auto& edit) { return edited(edit, entry.material); }, entry.edit);
    if (!next) {
      warn(fmt::format("is kept, but does nothing: {}", next.error()[0].message));
      world_ = world_.relogged(std::move(entry), {});
    } else if (entry.ground.empty() &&
               (next->history().size() > world_.history().size() || std::holds_alternative<SiteGrant>(entry.edit))) {
      // The entry knew nothing of its ground, and the new one does.
      world_ = *next;
    } else {
      // It keeps the names and the ground that it was made with, so a later patch is judged against those.
      world_ = world_.with(next->edits()).relogged(std::move(entry), next->changes_from(world_));
    }
  }

  [[nodiscard]] const World& world() const { return world_; }

  [[nodiscard]] Diagnostics warnings() const {
    Diagnostics all = warnings_;
    if (warned_ > all.size()) {
      all.push_back({.message = fmt::format("{} more edits have lost their targets", warned_ - all.size()),
                     .severity = Severity::warning});
    }
    return all;
  }

 private:
  void warn(std::string_view what) {
    constexpr std::size_t most = 100;
    if (warned_++ >= most) return;
    warnings_.push_back({.message = fmt::format("edit {} of the log {}", world_.history().size() + 1, what),
                         .severity = Severity::warning});
  }

  Result<World> edited(const Removal& removal, const std::string& /*material*/) {
    return without_object(world_, removal, scratch_);
  }
  Result<World> edited(const Clearing& clearing, const std::string& /*material*/) {
    return with_clearing(world_, clearing);
  }
  Result<World> edited(const SiteGrant& grant, const std::string& /*material*/) {
    return with_grant(world_, grant, scratch_);
  }

  Result<World> edited(Brush brush, const std::string& material) {
    if (brush.action != Brush::Action::dig) brush.material = material_for(brush.material, material);
    return with_brush(world_, brush, scratch_).map([](const BrushResult& dug) { return dug.world; });
  }

  /// A patch may have moved a material in its list, or taken it away. A fill then still has to fill.
  std::uint32_t material_for(std::uint32_t index, const std::string& name) {
    const Palette& palette = world_.palette();
    if (index < palette.size() && (name.empty() || palette.name(index) == name)) return index;
    for (std::uint32_t other = 0; other < palette.size(); ++other) {
      if (palette.name(other) == name) return other;
    }
    const std::uint32_t stand_in = index < palette.size() ? index : 0;
    warn(fmt::format("uses '{}', since its material '{}' is gone", palette.name(stand_in), name));
    return stand_in;
  }

  World world_;
  Scratch& scratch_;
  Diagnostics warnings_;
  std::size_t warned_ = 0;
};

}  // namespace

std::string edit_log_of(const World& world) { return write_edit_records(origin_of(world), world.history().in_order()); }

Result<World> with_edit_log(const World& world, std::string_view log, Diagnostics* warnings) {
  const ExactFloatMode mode;
  Result<EditRecords> records = read_edit_records(log);
  if (!records) return failure(records);
  const std::span<LoggedEdit> entries = records->entries;

  // If the log starts with the world's own edits, only the rest are replayed. The histories then share their prefix, so
  // a streamer generates only the chunks that the new edits touch.
  const std::vector<const LoggedEdit*> own = world.history().in_order();
  const bool is_longer =
      own.size() <= entries.size() &&
      std::ranges::equal(own, entries.first(own.size()),
                         [](const LoggedEdit* one, const LoggedEdit& other) { return *one == other; });
  const std::span<LoggedEdit> fresh = entries.subspan(is_longer ? own.size() : 0);
  Scratch scratch;
  if (const Status status = check_origin(world, *records, fresh, scratch); !status) return failure(status);
  Replay replay(is_longer ? world : world.unedited(), scratch);
  for (LoggedEdit& entry : fresh) replay.apply(std::move(entry));
  if (warnings != nullptr) *warnings = replay.warnings();
  return replay.world();
}

}  // namespace knoll
