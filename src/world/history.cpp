#include "world/history.hpp"

#include <utility>

namespace knoll {

struct History::Entry {
  Entry(LoggedEdit made, std::vector<Ball> changed, std::shared_ptr<Entry> before)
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
  std::vector<Ball> changes;
  std::shared_ptr<Entry> previous;
  std::size_t count;
};

void History::add(LoggedEdit edit, std::vector<Ball> changes) {
  last_ = std::make_shared<Entry>(std::move(edit), std::move(changes), last_);
}

std::size_t History::size() const { return last_ ? last_->count : 0; }

std::vector<const LoggedEdit*> History::in_order() const {
  std::vector<const LoggedEdit*> edits(size());
  for (const Entry* entry = last_.get(); entry != nullptr; entry = entry->previous.get())
    edits[entry->count - 1] = &entry->edit;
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

}  // namespace knoll
