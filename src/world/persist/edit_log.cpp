#include "world/persist/edit_log.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/float_mode.hpp"
#include "world/edit_ground.hpp"
#include "world/edits/replay.hpp"
#include "world/edits/site_requests.hpp"
#include "world/persist/edit_records.hpp"
#include "world/persist/exchange.hpp"
#include "world/persist/unnamed_log.hpp"
#include "world/settings/digest.hpp"

namespace knoll {
namespace {

LogOrigin origin_of(const World& world) {
  const Membership& membership = world.membership();
  return {static_cast<std::uint8_t>(world.settings().kind), randomness_of(world.settings().seed).bits,
          world.fingerprint(), membership.player,
          membership.player == server_player ? 0 : world.history().size() - membership.ordered.size()};
}

tl::unexpected<Diagnostics> from_another_world(std::string_view why) {
  return failure(fmt::format("the edit log is from another world: {}", why),
                 "load the recipe with the kind, seed and shape that it was saved with");
}

bool is_possible(const World& world, const EditRecords& log, const Edit& edit) {
  const Abilities abilities = world.abilities();
  // A log without an origin is of version 1, whose brushes are all in volumes.
  if (std::holds_alternative<Brush>(edit)) return abilities.has_voxels || log.origin;
  if (std::holds_alternative<Clearing>(edit)) return abilities.has_cells;
  return abilities.has_maps || std::holds_alternative<Removal>(edit);
}

Status check_origin(const World& world, const LogOrigin& own, const EditRecords& log, std::span<const LoggedEdit> fresh,
                    Scratch& scratch) {
  const auto fits = [&](const LoggedEdit& entry) { return is_possible(world, log, entry.edit); };
  if (log.origin.value_or(own).kind != own.kind || !std::ranges::all_of(fresh, fits))
    return from_another_world("it is of another kind");
  if (log.origin.value_or(own).seed != own.seed) return from_another_world("it has another seed");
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
  /// `is_patched` tells whether the recipe may differ from the one that the log was saved with.
  Replay(World world, bool is_patched, Scratch& scratch)
      : world_(std::move(world)), is_patched_(is_patched), scratch_(scratch) {}

  void apply(LoggedEdit entry) {
    SiteGrant* const grant = std::get_if<SiteGrant>(&entry.edit);
    if (grant != nullptr && is_patched_ && !make_room_for(world_, *grant, scratch_))
      warn(fmt::format("has a site of '{}' where there now is a lane, a town or water", grant->request.rule));
    if (const auto* brush = std::get_if<Brush>(&entry.edit); brush != nullptr && brush->has_material()) {
      const std::string& used = world_.palette().name(material_of(world_, *brush, entry.material));
      if (entry.material.empty() ? brush->material >= world_.palette().size() : used != entry.material)
        warn(fmt::format("uses '{}', since its material '{}' is gone", used, entry.material));
    }
    const Result<BrushResult> next = redo(world_, entry, scratch_);
    const bool is_players = entry.author != server_player;
    // A player's edit that lost a race, such as for the same tree, did nothing from the start.
    if (!next && (is_patched_ || !is_players))
      warn(fmt::format("is kept, but does nothing: {}", next.error()[0].message));
    if (next && entry.ground.empty() && !entry.is_unproven && !is_players &&
        (next->world.history().size() > world_.history().size() || grant != nullptr)) {
      // The entry knew nothing of its ground, and the new one does.
      world_ = next->world;
    } else {
      // It keeps the names and the ground that it was made with, so a later patch is judged against those.
      world_ = with_entry(world_, next, std::move(entry));
    }
  }

  [[nodiscard]] const World& world() const { return world_; }

  [[nodiscard]] Diagnostics warnings() const {
    Diagnostics all = warnings_;
    if (warned_ > all.size()) {
      all.push_back({.message = fmt::format("{} more edits have such a warning", warned_ - all.size()),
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

  World world_;
  bool is_patched_;
  Scratch& scratch_;
  Diagnostics warnings_;
  std::size_t warned_ = 0;
};

/// The most of a world that a log's ordered entries start with. Only the rest are replayed. The histories then share
/// their prefix, so a streamer generates only the chunks that the new edits touch.
World start_for(const World& world, std::span<const LoggedEdit> ordered) {
  for (const World& start : {world.with_membership({}), ordered_part_of(world)}) {
    const std::vector<const LoggedEdit*> own = start.history().in_order();
    if (own.size() <= ordered.size() &&
        std::ranges::equal(own, ordered.first(own.size()),
                           [](const LoggedEdit* one, const LoggedEdit& other) { return *one == other; }))
      return start;
  }
  return world.unedited();
}

}  // namespace

std::string edit_log_of(const World& world) {
  // A log that may have been loaded into the wrong world must still load in its own, until someone plays on here.
  const bool is_unproven = world.history().is_unproven() && world.membership().player == server_player;
  return write_edit_records(is_unproven ? std::nullopt : std::optional(origin_of(world)), world.history());
}

Result<World> with_edit_log(const World& world, std::string_view log, Diagnostics* warnings) {
  const ExactFloatMode mode;
  Result<EditRecords> records = read_edit_records(log);
  if (!records) return failure(records);
  const std::span<LoggedEdit> entries = records->entries;

  const LogOrigin saved = records->origin.value_or(LogOrigin());
  const std::size_t ordered = entries.size() - static_cast<std::size_t>(saved.pending);
  const World start = start_for(world, entries.first(ordered));
  const std::span<LoggedEdit> fresh = entries.subspan(start.history().size());
  Scratch scratch;
  const LogOrigin origin = origin_of(world);
  if (const Status status = check_origin(world, origin, *records, fresh, scratch); !status) return failure(status);
  const Verdict verdict = records->origin ? Verdict::own : judge_unnamed_log(world.unedited(), entries, scratch);
  if (verdict == Verdict::another) return from_another_world("what it removed or dug is not on this ground");

  Replay replay(start, records->origin.value_or(origin).fingerprint != origin.fingerprint, scratch);
  for (LoggedEdit& entry : fresh.first(ordered - start.history().size())) {
    entry.is_unproven = verdict == Verdict::unknown;
    replay.apply(std::move(entry));
  }
  const Membership membership =
      as_player(replay.world(), origin.player != server_player ? origin.player : saved.player).membership();
  for (LoggedEdit& entry : entries.subspan(ordered)) replay.apply(std::move(entry));
  World loaded = replay.world().with_membership(membership);
  if (warnings == nullptr) return loaded;
  *warnings = replay.warnings();
  if (verdict == Verdict::unknown && !entries.empty()) {
    warnings->push_back(
        {.message = "the edit log is from Knoll 0.1.0, and nothing in it shows that it is of this world",
         .severity = Severity::warning});
  }
  return loaded;
}

}  // namespace knoll
