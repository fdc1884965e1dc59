#pragma once

#include <condition_variable>
#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

namespace knoll {

/// Remembers the most recently used results of a pure function. Any number of threads may use it, and no two of them
/// work out the same result at once.
template <class Key, class Value>
class Memo {
 public:
  /// It keeps at most `capacity` results.
  explicit Memo(std::size_t capacity) : capacity_(capacity) {}
  Memo() = default;

  /// If another thread is making the result, this waits for it. `make` runs outside the lock, so it may ask this memo
  /// for other keys, but never for its own.
  template <class Make>
  std::shared_ptr<const Value> get(const Key& key, const Make& make) const {
    std::unique_lock lock(state_->mutex);
    state_->made.wait(lock, [&] { return !state_->busy.contains(key); });
    return find_or_make(key, make, lock);
  }

  /// Makes the result unless it is known or another thread is making it. Threads that need the same costly results
  /// call this for all of them before they `get` any, and so share the work where they would have taken turns.
  template <class Make>
  void prepare(const Key& key, const Make& make) const {
    std::unique_lock lock(state_->mutex);
    if (!state_->busy.contains(key)) find_or_make(key, make, lock);
  }

  /// Returns null unless the result is known. It never waits for one.
  [[nodiscard]] std::shared_ptr<const Value> find(const Key& key) const {
    const std::scoped_lock lock(state_->mutex);
    return use(key);
  }

 private:
  using Results = std::list<std::pair<Key, std::shared_ptr<const Value>>>;

  struct State {
    std::mutex mutex;
    std::condition_variable made;
    Results results;  ///< The most recently used comes first.
    std::map<Key, typename Results::iterator> by_key;
    std::set<Key> busy;  ///< The keys whose results are being made.
  };

  [[nodiscard]] std::shared_ptr<const Value> use(const Key& key) const {
    const auto found = state_->by_key.find(key);
    if (found == state_->by_key.end()) return nullptr;
    state_->results.splice(state_->results.begin(), state_->results, found->second);
    return found->second->second;
  }

  template <class Make>
  std::shared_ptr<const Value> find_or_make(const Key& key, const Make& make,
                                            std::unique_lock<std::mutex>& lock) const {
    if (std::shared_ptr<const Value> known = use(key)) return known;
    State& state = *state_;
    const auto claim = state.busy.insert(key).first;
    const auto finish = [&] {
      if (!lock.owns_lock()) lock.lock();
      state.busy.erase(claim);
      state.made.notify_all();
    };
    Results made;
    try {
      lock.unlock();
      made.emplace_back(key, std::make_shared<Value>(make()));
      lock.lock();
      state.by_key.emplace(key, made.begin());
    } catch (...) {
      finish();
      throw;
    }
    finish();
    std::shared_ptr<const Value> value = made.front().second;
    state.results.splice(state.results.begin(), made);
    if (state.results.size() > capacity_) {
      state.by_key.erase(state.results.back().first);
      state.results.pop_back();
    }
    return value;
  }

  std::size_t capacity_ = 1024;
  std::unique_ptr<State> state_ = std::make_unique<State>();
};

}  // namespace knoll
