#include "stream/chunk_cache.hpp"

#include <algorithm>
#include <tuple>

#include "base/assert.hpp"

namespace knoll {

void ChunkCache::add(MadeChunk made) {
  KNOLL_ASSERT(made.chunk != nullptr);
  const ChunkKey key = made.chunk->key;
  Entry& entry = entries_[key];
  entry.needed_in = plan_;
  Resident& held = is_swapping() && is_changed_(key) ? entry.next : entry.now;
  held = {std::move(made), ++added_};
  events_.push_back({StreamEvent::Kind::ready, held.id, held.made.chunk});
}

ChunkCache::Need ChunkCache::need(const ChunkKey& key) {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return {.can_show = false, .must_make = true};
  Entry& entry = found->second;
  entry.needed_in = plan_;
  return {.can_show = static_cast<bool>(entry.now), .must_make = entry.is_outdated && !entry.next};
}

bool ChunkCache::can_show(const ChunkKey& key) const {
  const auto found = entries_.find(key);
  return found != entries_.end() && found->second.now;
}

void ChunkCache::end_plan(std::span<const ChosenChunk> shown, std::size_t cache_bytes) {
  for (const ChosenChunk& chosen : shown) entries_.at(chosen.key).shown_in = plan_;
  for (auto& [key, entry] : entries_) {
    if (entry.shown_in != plan_) hide(entry);
  }
  for (const auto& [key, coarse_sides] : shown) {
    Entry& entry = entries_.at(key);
    KNOLL_ASSERT(static_cast<bool>(entry.now));
    if (std::exchange(entry.shown, coarse_sides) != coarse_sides)
      events_.push_back({StreamEvent::Kind::shown, entry.now.id, entry.now.made.chunk, coarse_sides});
  }
  trim(cache_bytes);
}

void ChunkCache::trim(std::size_t cache_bytes) {
  std::size_t held = usage().cache_bytes;
  if (held <= cache_bytes) return;
  // Among chunks that were last needed in the same plan, finer ones are evicted first, because a chunk cannot be shown
  // without its parent.
  std::vector<std::tuple<std::uint64_t, int, ChunkKey>> unneeded;
  for (const auto& [key, entry] : entries_) {
    if (entry.needed_in != plan_) unneeded.emplace_back(entry.needed_in, key.level, key);
  }
  std::ranges::sort(unneeded);
  for (auto oldest = unneeded.begin(); held > cache_bytes; ++oldest) {
    KNOLL_ASSERT(oldest != unneeded.end());
    Entry entry = std::move(entries_.extract(std::get<ChunkKey>(*oldest)).mapped());
    KNOLL_ASSERT(!entry.shown);
    held -= entry.now.made.bytes + entry.next.made.bytes;
    discard(entry.now);
    discard(entry.next);
  }
}

void ChunkCache::invalidate(std::function<bool(const ChunkKey&)> is_changed) {
  KNOLL_ASSERT(!is_swapping());
  is_changed_ = std::move(is_changed);
  for (auto& [key, entry] : entries_) entry.is_outdated = is_changed_(key);
}

bool ChunkCache::can_swap() const {
  return is_swapping() && std::ranges::none_of(entries_, [&](const auto& pair) {
           return pair.second.is_outdated && !pair.second.next && pair.second.needed_in == plan_;
         });
}

bool ChunkCache::try_swap() {
  if (!can_swap()) return !is_swapping();
  for (auto& [key, entry] : entries_) {
    if (!std::exchange(entry.is_outdated, false) && !entry.next) continue;
    hide(entry);
    discard(entry.now);
    entry.now = std::exchange(entry.next, {});
  }
  std::erase_if(entries_, [](const auto& pair) { return !pair.second.now; });
  is_changed_ = nullptr;
  return true;
}

void ChunkCache::hide(Entry& entry) {
  if (std::exchange(entry.shown, std::nullopt))
    events_.push_back({StreamEvent::Kind::hidden, entry.now.id, entry.now.made.chunk});
}

void ChunkCache::discard(Resident& held) {
  if (held) evicted_.push_back(std::exchange(held, {}));
}

bool ChunkCache::drop_one() {
  if (evicted_.empty()) return false;
  events_.push_back({StreamEvent::Kind::dropped, evicted_.front().id, std::move(evicted_.front().made.chunk)});
  evicted_.pop_front();
  return true;
}

std::optional<StreamEvent> ChunkCache::take_event() {
  if (events_.empty()) return {};
  StreamEvent event = std::move(events_.front());
  events_.pop_front();
  return event;
}

ChunkCache::Usage ChunkCache::usage() const {
  Usage usage{.ready = evicted_.size()};
  for (const Resident& held : evicted_) usage.bytes += held.made.bytes;
  for (const auto& [key, entry] : entries_) {
    const std::size_t bytes = entry.now.made.bytes + entry.next.made.bytes;
    usage.shown += entry.shown ? 1U : 0U;
    usage.ready += (entry.now ? 1U : 0U) + (entry.next ? 1U : 0U);
    usage.bytes += bytes;
    usage.cache_bytes += entry.needed_in == plan_ ? 0 : bytes;
  }
  return usage;
}

}  // namespace knoll
