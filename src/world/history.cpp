#include "world/history.hpp"

#include <utility>

namespace knoll {

struct History::Entry {
  Entry(LoggedEdit made, std::vector<Change> changed, std::shared_ptr<Entry> before)
      : edit(std::move(made)),
        changes(std::move(changed)),
        previous(std::move(before)),
        count(previous ? previous->count + 1 : 1) {}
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
};

void History::add(LoggedEdit edit, std::vector<Change> changes) {
  last_ = std::make_shared<Entry>(std::move(edit), std::move(changes), last_);
}

std::size_t History::size() const { return last_ ? last_->count : 0; }

std::vector<const LoggedEdit*> History::in_order() const {
  std::vector<const LoggedEdit*> edits(size());
  for (const Entry* entry = last_.get(); entry != nullptr; entry = entry->previous.get())
    edits[entry->count - 1] = &entry->edit;
  return edits;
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
  std::vector<Change> changes;
  for (const Entry* entry : done) changes.insert(changes.end(), entry->changes.begin(), entry->changes.end());
  for (const Entry* entry : undone) {
    for (const Change& change : entry->changes) changes.emplace_back(change.centre, change.radius, Effect::reshapes);
  }
  return changes;
}

}  // namespace knoll
