#include "world/persist/edit_log.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/float_mode.hpp"
#include "world/edit_ground.hpp"
#include "world/edits/digging.hpp"
#include "world/edits/edits.hpp"
#include "world/edits/site_requests.hpp"
#include "world/persist/edit_records.hpp"
#include "world/persist/unnamed_log.hpp"
#include "world/settings/digest.hpp"

namespace knoll {
namespace {

LogOrigin origin_of(const World& world) {
  return {static_cast<std::uint8_t>(world.settings().kind), randomness_of(world.settings().seed).bits,
          world.fingerprint()};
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

Status check_origin(const World& world, const LogOrigin& own, const EditRecords& log, std::span<const LoggedEdit> fresh,
                    Scratch& scratch) {
  const auto fits = [&](const LoggedEdit& entry) { return is_possible(world, entry.edit); };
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
    const Result<World> next = std::visit([&](const auto& edit) { return edited(edit, entry.material); }, entry.edit);
    if (!next) {
      warn(fmt::format("is kept, but does nothing: {}", next.error()[0].message));
      world_ = world_.relogged(std::move(entry), {});
    } else if (entry.ground.empty() && !entry.is_unproven &&
               (next->history().size() > world_.history().size() || grant != nullptr)) {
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
  bool is_patched_;
  Scratch& scratch_;
  Diagnostics warnings_;
  std::size_t warned_ = 0;
};

}  // namespace

std::string edit_log_of(const World& world) {
  const std::vector<const LoggedEdit*> entries = world.history().in_order();
  // A log that may have been loaded into the wrong world must still load in its own, until someone plays on here.
  const bool is_unproven = !entries.empty() && std::ranges::all_of(entries, &LoggedEdit::is_unproven);
  return write_edit_records(is_unproven ? std::nullopt : std::optional(origin_of(world)), entries);
}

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
  const LogOrigin origin = origin_of(world);
  if (const Status status = check_origin(world, origin, *records, fresh, scratch); !status) return failure(status);
  const Verdict verdict = records->origin ? Verdict::own : judge_unnamed_log(world.unedited(), entries, scratch);
  if (verdict == Verdict::another) return from_another_world("what it removed or dug is not on this ground");

  Replay replay(is_longer ? world : world.unedited(),
                records->origin.value_or(origin).fingerprint != origin.fingerprint, scratch);
  for (LoggedEdit& entry : fresh) {
    entry.is_unproven = verdict == Verdict::unknown;
    replay.apply(std::move(entry));
  }
  if (warnings == nullptr) return replay.world();
  *warnings = replay.warnings();
  if (verdict == Verdict::unknown && !entries.empty()) {
    warnings->push_back(
        {.message = "the edit log is from Knoll 0.1.0, and nothing in it shows that it is of this world",
         .severity = Severity::warning});
  }
  return replay.world();
}

}  // namespace knoll
