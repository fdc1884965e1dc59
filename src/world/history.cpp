#include "world/history.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"
#include "world/edit_bytes.hpp"

namespace knoll {
namespace {

/// Entries are turned into the bytes of a log in runs of this many, as they are added.
constexpr std::size_t entries_a_run = 64;

std::string bytes_of(const std::vector<const LoggedEdit*>& entries) {
  ByteWriter writer;
  for (const LoggedEdit* entry : entries) write_entry(writer, *entry);
  return writer.bytes();
}

bool any_touch(const std::vector<Change>& some, const std::vector<Change>& others) {
  return std::ranges::any_of(some, [&](const Change& one) {
    return std::ranges::any_of(others, [&](const Change& other) { return one.touches(other); });
  });
}

}  // namespace

std::uint64_t digest_after(std::uint64_t before, const LoggedEdit& entry) {
  // What a patch of the recipe can change is left out: a brush's material, and a request's answer.
  std::array<DVec3, 2> numbers{DVec3(0), DVec3(0)};
  if (const auto* brush = std::get_if<Brush>(&entry.edit))
    numbers = {brush->position, DVec3(brush->radius, brush->size.x, static_cast<int>(brush->action))};
  if (const auto* removal = std::get_if<Removal>(&entry.edit)) numbers[0] = removal->position;
  if (const auto* clearing = std::get_if<Clearing>(&entry.edit)) numbers[0] = DVec3(clearing->column, 0, clearing->row);
  if (const auto* grant = std::get_if<SiteGrant>(&entry.edit)) numbers[0] = grant->request.area.centre;
  Digest digest;
  digest.add(std::array<std::uint64_t, 3>{before, entry.author, entry.edit.index()});
  digest.add(numbers);
  // Only so much fits in a message, whose reader has to carry on from it.
  return digest.value() >> 32U;
}

struct History::Entry {
  Entry(LoggedEdit made, std::vector<Change> changed, std::shared_ptr<Entry> before)
      : edit(std::move(made)),
        changes(std::move(changed)),
        previous(std::move(before)),
        count(previous ? previous->count + 1 : 1),
        digest(digest_after(previous ? previous->digest : 0, edit)),
        are_all_unproven(edit.is_unproven && (!previous || previous->are_all_unproven)) {
    if (!previous) return;
    const Entry* const far = previous->jump;
    jump = previous->count - far->count == far->count - far->jump->count ? far->jump : previous.get();
  }
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;
  /// Frees the list in a loop, because recursive destruction of a long history would overflow the stack. A nested
  /// destructor hands its `previous` back to the outermost one through `unwinding`.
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

  LoggedEdit edit;
  std::vector<Change> changes;
  std::shared_ptr<Entry> previous;
  std::size_t count;
  std::uint64_t digest;
  bool are_all_unproven;
  /// An earlier entry, chosen so that any is reached in logarithmic time (Myers, "An applicative random-access stack").
  const Entry* jump = this;
  std::string run;  ///< In the last entry of a run, the bytes of the whole run.
};

void History::add(LoggedEdit edit, std::vector<Change> changes) {
  if (edit.author != server_player) counts_.set(edit.author, count_by(edit.author) + 1);
  last_ = std::make_shared<Entry>(std::move(edit), std::move(changes), last_);
  if (size() % entries_a_run == 0) last_->run = bytes_of(slice(size() - entries_a_run, size()));
}

std::size_t History::size() const { return last_ ? last_->count : 0; }

std::uint64_t History::count_by(std::uint32_t author) const {
  const std::uint64_t* const count = counts_.find(author);
  return count != nullptr ? *count : 0;
}

bool History::is_unproven() const { return last_ && last_->are_all_unproven; }

const History::Entry* History::last_of(std::size_t count) const {
  KNOLL_ASSERT(count <= size());
  if (count == 0) return nullptr;
  const Entry* entry = last_.get();
  while (entry->count > count) entry = entry->jump->count >= count ? entry->jump : entry->previous.get();
  return entry;
}

std::uint64_t History::digest(std::size_t count) const { return count > 0 ? last_of(count)->digest : 0; }

std::vector<const LoggedEdit*> History::slice(std::size_t first, std::size_t end) const {
  KNOLL_ASSERT(first <= end);
  std::vector<const LoggedEdit*> edits(end - first);
  for (const Entry* entry = last_of(end); entry != nullptr && entry->count > first; entry = entry->previous.get())
    edits[entry->count - first - 1] = &entry->edit;
  return edits;
}

std::vector<const LoggedEdit*> History::made_by(std::uint32_t author, std::uint64_t first) const {
  KNOLL_ASSERT(first <= count_by(author));
  std::vector<const LoggedEdit*> edits(static_cast<std::size_t>(count_by(author) - first));
  std::size_t left = edits.size();
  for (const Entry* entry = last_.get(); left > 0; entry = entry->previous.get()) {
    if (entry->edit.author == author) edits[--left] = &entry->edit;
  }
  return edits;
}

History History::first(std::size_t count) const {
  History shorter = *this;
  while (shorter.size() > count) {
    const std::uint32_t author = shorter.last_->edit.author;
    if (author != server_player) shorter.counts_.set(author, shorter.count_by(author) - 1);
    shorter.last_ = std::shared_ptr(shorter.last_->previous);
  }
  return shorter;
}

History::Bytes History::bytes() const {
  Bytes all{{}, bytes_of(slice(size() - size() % entries_a_run, size()))};
  for (std::size_t count = entries_a_run; count <= size(); count += entries_a_run)
    all.runs.emplace_back(last_of(count)->run);
  return all;
}

std::vector<Change> History::changes_from(const History& other) const {
  // Both lists run from the latest edit to the earliest.
  std::vector<const Entry*> done;
  std::vector<const Entry*> undone;
  for (const Entry *one = last_.get(), *two = other.last_.get(); one != two;) {
    if (two == nullptr || (one != nullptr && one->count >= two->count)) {
      one = done.emplace_back(one)->previous.get();
    } else {
      two = undone.emplace_back(two)->previous.get();
    }
  }
  // Edits that were replayed from a log have new entries, but the same results.
  for (; !done.empty() && !undone.empty() && done.back()->edit == undone.back()->edit; undone.pop_back())
    done.pop_back();

  // So have a player's early edits that were made again after the server's, unless one of those touches them.
  constexpr std::size_t most_pairs = 1U << 16U;
  const bool seeks_twins = done.size() * undone.size() <= most_pairs;
  std::vector<Change> changes;
  const auto undo = [&](const Entry* entry) {
    for (const Change& change : entry->changes) changes.emplace_back(change.centre, change.radius, Effect::reshapes);
  };
  std::vector<const Entry*> twins;
  auto unmatched = undone.begin();
  for (const Entry* entry : done) {
    const auto twin = std::find_if(unmatched, seeks_twins ? undone.end() : unmatched, [&](const Entry* earlier) {
      return earlier->edit == entry->edit && earlier->changes == entry->changes;
    });
    if (!seeks_twins || twin == undone.end()) {
      changes.insert(changes.end(), entry->changes.begin(), entry->changes.end());
      continue;
    }
    twins.push_back(entry);
    std::for_each(unmatched, twin, undo);
    unmatched = twin + 1;
  }
  std::for_each(unmatched, undone.end(), undo);
  for (; !twins.empty(); twins.pop_back()) {
    const std::vector<Change>& own = twins.back()->changes;
    if (any_touch(own, changes)) changes.insert(changes.end(), own.begin(), own.end());
  }
  return changes;
}

}  // namespace knoll
