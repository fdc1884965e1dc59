#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

namespace knoll {

/// Remembers the latest results of a pure function, in bounded memory. Any number of threads may use it.
template <class Key, class Value>
class Memo {
 public:
  /// It keeps at least `generation` results, and at most twice that.
  explicit Memo(std::size_t generation) : generation_(generation) {}
  Memo() = default;

  /// `make` runs outside the lock, so it may use this memo too, and two threads may both run it for one key.
  template <class Make>
  std::shared_ptr<const Value> get(const Key& key, const Make& make) const {
    {
      const std::scoped_lock lock(state_->mutex);
      if (const auto found = state_->recent.find(key); found != state_->recent.end()) return found->second;
      if (const auto found = state_->older.find(key); found != state_->older.end()) return keep(key, found->second);
    }
    const std::shared_ptr<const Value> made = std::make_shared<Value>(make());
    const std::scoped_lock lock(state_->mutex);
    return keep(key, made);
  }

 private:
  std::shared_ptr<const Value> keep(const Key& key, const std::shared_ptr<const Value>& found) const {
    // Copy the pointer first, because `found` may refer into `older`, which the next line can discard.
    std::shared_ptr<const Value> value = found;
    if (state_->recent.size() >= generation_) state_->older = std::exchange(state_->recent, {});
    return state_->recent.try_emplace(key, std::move(value)).first->second;
  }

  struct State {
    std::mutex mutex;
    std::map<Key, std::shared_ptr<const Value>> recent;
    std::map<Key, std::shared_ptr<const Value>> older;
  };
  std::size_t generation_ = 512;
  std::unique_ptr<State> state_ = std::make_unique<State>();
};

}  // namespace knoll
