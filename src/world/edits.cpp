#include "world/edits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/float_mode.hpp"
#include "base/limits.hpp"
#include "world/compiled.hpp"
#include "world/queries.hpp"

namespace knoll {

struct History::Entry {
  Entry(Edit made, std::vector<Ball> changed, std::shared_ptr<Entry> before)
      : edit(std::move(made)),
        changes(std::move(changed)),
        previous(std::move(before)),
        count(previous ? previous->count + 1 : 1) {}
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;
  /// A long history would overflow the stack if each entry let go of the next from within its own destructor.
  ~Entry() {
    thread_local std::shared_ptr<Entry>* unwinding = nullptr;
    if (unwinding != nullptr) {
      *unwinding = std::move(previous);
      return;
    }
    std::shared_ptr<Entry> next = std::move(previous);
    unwinding = &next;
    while (next) std::exchange(next, nullptr).reset();
    unwinding = nullptr;
  }

  Edit edit;
  std::vector<Ball> changes;
  std::shared_ptr<Entry> previous;
  std::size_t count;
};

void History::add(Edit edit, std::vector<Ball> changes) {
  last_ = std::make_shared<Entry>(std::move(edit), std::move(changes), last_);
}

std::size_t History::size() const { return last_ ? last_->count : 0; }

std::vector<Edit> History::in_order() const {
  std::vector<Edit> edits(size());
  for (const Entry* entry = last_.get(); entry != nullptr; entry = entry->previous.get())
    edits[entry->count - 1] = entry->edit;
  return edits;
}

std::vector<Ball> History::changes_from(const History& other) const {
  std::vector<Ball> changes;
  const Entry* one = last_.get();
  const Entry* two = other.last_.get();
  while (one != two) {
    const Entry*& later = two == nullptr || (one != nullptr && one->count >= two->count) ? one : two;
    changes.insert(changes.end(), later->changes.begin(), later->changes.end());
    later = later->previous.get();
  }
  return changes;
}

World World::with(Edits edits) const {
  World edited = *this;
  if (edits.commissions != ground_.commissions())
    edited.ground_ = compiled_->natural.levelled(earthworks(), edits.commissions);
  edited.edits_ = std::make_shared<Edits>(std::move(edits));
  return edited;
}

std::vector<Ball> World::changes_from(const World& other) const {
  return edits().history.changes_from(other.edits().history);
}

Result<Granted> World::with_sites(const SiteRequest& request, Scratch& scratch) const {
  const ExactFloatMode mode;
  const std::vector<SiteRule>& rules = earthworks().rules();
  std::vector<std::string> names(rules.size());
  std::ranges::transform(rules, names.begin(), [](const SiteRule& rule) { return rule.settings().name; });
  const auto rule = static_cast<std::size_t>(std::ranges::find(names, request.rule) - names.begin());
  if (rule == rules.size()) {
    return failure(fmt::format("there is no site rule named '{}'", request.rule),
                   names.empty() ? "the recipe has no [[sites]]" : suggest(request.rule, names));
  }
  if (request.count > limits::sites)
    return failure(fmt::format("{} sites in one request is over the limit of {}", request.count, limits::sites));
  const Result<Tract> tract = unscaled(*this, request.tract);
  if (!tract) return failure(tract);

  Edits next = edits();
  const auto made =
      std::make_shared<Commission>(earthworks().commission(rule, *tract, request.count, next.commissions, scratch));
  next.commissions.push_back(made);
  const double scale = settings().world_scale;
  next.history.add(request, std::vector<Ball>(made->plan.sites.empty() ? 0 : 1,
                                              {made->ground.centre * scale, made->ground.radius * scale}));
  Granted granted{with(std::move(next)), {}, {}};
  granted.sites = granted.world.posed(rule, made->plan.sites, scratch);
  if (!made->plan.why_short.empty()) {
    granted.shortfall.push_back(
        {.message = rules[rule].tally_of(made->plan), .hint = made->plan.why_short, .severity = Severity::warning});
  }
  return granted;
}

World bared(const World& world) {
  Edits edits = world.edits();
  edits.is_bare = true;
  return world.with(std::move(edits));
}

bool chunks_hold(const World& world, int level, const ObjectRule& rule) {
  return level < rule.levels && (rule.footprint || !world.edits().is_bare);
}

Result<World> without_object(const World& world, const Removal& removal, Scratch& scratch) {
  if (Status status = check_points(world, std::span(&removal.position, 1)); !status) return failure(status);
  const double near = world.domain().spacing(0);
  const Result<std::vector<Object>> objects = objects_in(world, {removal.position, DVec2(2 * near)}, {}, scratch);
  if (!objects) return failure(objects);
  const auto found = std::ranges::find(*objects, removal.id, &Object::id);
  if (found == objects->end()) {
    return failure(fmt::format("there is no object {:016x} at that position", removal.id),
                   "give the id and the position that it came with; it may be gone already");
  }
  const Domain& domain = world.domain();
  const DVec3 at = found->position;
  Edits next = world.edits();
  next.removed.set(removal.id, true);
  next.history.add(removal, {{world.has_heights() ? at - domain.compass(at).up * domain.altitude(at) : at, 0}});
  return world.with(std::move(next));
}

}  // namespace knoll
