#include "stream/chunk_cache.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"

namespace knoll {

// Memory may run out at any allocation, and the host may then try again. So each event is queued before the change that
// it reports is made.

void ChunkCache::need(const ChunkKey& key) {
  auto found = entries_.find(key);
  if (found == entries_.end()) {
    if (is_swapping() && index_.is_touched(domain(), key, changes_)) outdated_[key] = false;
    index_.insert(domain(), key);
    found = entries_.try_emplace(key).first;
  }
  Entry& entry = found->second;
  if (entry.needs++ > 0) return;
  uncache(key, entry);
  request_if_missing(key, entry);
}

void ChunkCache::release(const ChunkKey& key) {
  Entry& entry = entries_.at(key);
  KNOLL_ASSERT(entry.needs > 0);
  if (--entry.needs == 0) released_.push_back(key);
}

void ChunkCache::forget_needs(ShownChanges& changes) {
  for (auto& [key, entry] : entries_) {
    entry.needs = 0;
    released_.push_back(key);
    if (entry.shown) changes[key] = std::nullopt;
  }
}

void ChunkCache::request_if_missing(const ChunkKey& key, const Entry& entry) {
  const auto outdated = outdated_.find(key);
  const bool is_outdated = outdated != outdated_.end();
  if (entry.needs > 0 && !(is_outdated ? entry.next : entry.now)) requests_[key] = is_outdated && outdated->second;
}

void ChunkCache::uncache(const ChunkKey& key, Entry& entry) {
  if (entry.cached_in == 0) return;
  cached_.erase({std::exchange(entry.cached_in, 0), key.level, key});
  usage_.cache_bytes -= entry.bytes();
}

void ChunkCache::erase(ChunkKey key) {
  Entry& entry = entries_.at(key);
  KNOLL_ASSERT(entry.needs == 0 && !entry.shown);
  uncache(key, entry);
  discard(entry.now);
  discard(entry.next);
  outdated_.erase(key);
  hidden_removals_.erase(key);
  index_.erase(domain(), key);
  entries_.erase(key);
}

std::vector<ChunkKey> ChunkCache::end_plan(const ShownChanges& changes, std::size_t cache_bytes) {
  for (const auto& [key, coarse_sides] : changes) {
    if (!coarse_sides) hide(entries_.at(key));
  }
  for (const auto& [key, coarse_sides] : changes) {
    if (coarse_sides) show(entries_.at(key), *coarse_sides);
  }
  ++plan_;
  std::vector<ChunkKey> withdrawn;
  for (const ChunkKey& key : released_) {
    const auto found = entries_.find(key);
    if (found == entries_.end() || found->second.needs > 0 || found->second.cached_in != 0) continue;
    Entry& entry = found->second;
    if (requests_.erase(key) > 0) withdrawn.push_back(key);
    if (!entry.now && !entry.next) {
      erase(key);
      continue;
    }
    cached_.emplace(plan_, key.level, key);
    entry.cached_in = plan_;
    usage_.cache_bytes += entry.bytes();
  }
  released_.clear();
  while (usage_.cache_bytes > cache_bytes) erase(std::get<ChunkKey>(*cached_.begin()));
  return withdrawn;
}

void ChunkCache::add(MadeChunk made) {
  KNOLL_ASSERT(made.chunk != nullptr && requests_.contains(made.chunk->key));
  const ChunkKey key = made.chunk->key;
  Entry& entry = entries_.at(key);
  if (entry.removals) {
    if (std::optional<Chunk> edited = world_->without_removed(*made.chunk, *entry.removals))
      made = made.with(std::move(*edited));
  }
  events_.push_back({StreamEvent::Kind::ready, ++last_id_, made.chunk});
  ++usage_.ready;
  ++usage_.added;
  usage_.bytes += made.bytes;
  Resident& held = outdated_.contains(key) ? entry.next : entry.now;
  KNOLL_ASSERT(!held && entry.cached_in == 0);
  held = {std::move(made), last_id_};
  entry.removals.reset();
  requests_.erase(key);
}

std::vector<StreamEvent> ChunkCache::shown() const {
  std::vector<StreamEvent> events;
  for (const auto& [key, entry] : entries_) {
    if (entry.shown) events.push_back({StreamEvent::Kind::shown, entry.now.id, entry.now.made.chunk, *entry.shown});
  }
  return events;
}

const Box* ChunkCache::box(const ChunkKey& key) const {
  const auto found = entries_.find(key);
  return found != entries_.end() && found->second.now ? &found->second.now.made.box : nullptr;
}

void ChunkCache::set_world(std::shared_ptr<const World> world, std::span<const Ball> removals) {
  world_ = std::move(world);
  index_.for_each_touched(domain(), removals, [&](const ChunkKey& key, const Ball& ball) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return;
    Entry& entry = found->second;
    const auto grow = [&](std::optional<Ball>& all) { all = ball_around(all.value_or(ball), ball); };
    if (entry.shown && !entry.now.removals) awaiting_removal_.push_back(key);
    constexpr int quiet_frames = 30;
    if (entry.now && !entry.shown && entry.needs > 0) hidden_removals_[key] = quiet_frames;
    if (entry.now) grow(entry.now.removals);
    if (entry.next) grow(entry.next.removals);
    if (requests_.contains(key)) grow(entry.removals);
  });
}

bool ChunkCache::apply_removal() {
  for (; has_removals(); awaiting_removal_.pop_front()) {
    const auto found = entries_.find(awaiting_removal_.front());
    if (found == entries_.end() || !found->second.shown) continue;
    Entry& entry = found->second;
    const std::uint64_t id = entry.now.id;
    show(entry, *entry.shown);
    if (entry.now.id == id) continue;
    awaiting_removal_.pop_front();
    return true;
  }
  return false;
}

void ChunkCache::apply_hidden_removal() {
  std::optional<ChunkKey> due;
  for (auto& [key, frames] : hidden_removals_) {
    if (frames > 0) --frames;
    if (frames == 0) due = key;
  }
  if (!due) return;
  hidden_removals_.erase(*due);
  const auto found = entries_.find(*due);
  if (found != entries_.end() && found->second.needs > 0 && !found->second.shown) refresh(found->second);
}

void ChunkCache::refresh(Entry& entry) {
  Resident& held = entry.now;
  if (!held.removals) return;
  if (std::optional<Chunk> edited = world_->without_removed(*held.made.chunk, *held.removals)) {
    MadeChunk made = held.made.with(std::move(*edited));
    hide(entry);
    events_.insert(events_.end(), {{StreamEvent::Kind::ready, ++last_id_, made.chunk, 0, held.id},
                                   {StreamEvent::Kind::dropped, held.id, held.made.chunk}});
    usage_.bytes = usage_.bytes - held.made.bytes + made.bytes;
    held = {std::move(made), last_id_};
  }
  held.removals.reset();
}

std::vector<ChunkKey> ChunkCache::invalidate(std::vector<Ball> changes) {
  KNOLL_ASSERT(!is_swapping());
  std::vector<ChunkKey> touched;
  ByKey<bool> outdated;
  index_.for_each_touched(domain(), changes, [&](const ChunkKey& key, const Ball& /*ball*/) {
    if (entries_.contains(key)) outdated[touched.emplace_back(key)] = true;
  });
  outdated_ = std::move(outdated);
  changes_ = std::move(changes);
  for (const ChunkKey& key : touched) request_if_missing(key, entries_.at(key));
  return touched;
}

bool ChunkCache::can_swap() const {
  return is_swapping() && std::ranges::none_of(requests_, [](const auto& request) { return request.second; });
}

std::vector<ChunkKey> ChunkCache::swap() {
  KNOLL_ASSERT(can_swap());
  std::vector<ChunkKey> swapped;
  std::vector<std::pair<Entry*, CoarseSides>> shown;
  while (!outdated_.empty()) {
    const ChunkKey key = outdated_.begin()->first;
    if (const auto found = entries_.find(key); found != entries_.end()) {
      Entry& entry = found->second;
      if (entry.shown) shown.emplace_back(&entry, *entry.shown);
      if (entry.next) swapped.push_back(key);
      hide(entry);
      const std::size_t bytes = entry.now.made.bytes;
      discard(entry.now);
      if (entry.cached_in != 0) usage_.cache_bytes -= bytes;
      entry.now = std::exchange(entry.next, {});
      if (!entry.now && entry.needs == 0) erase(key);
    }
    outdated_.erase(key);
  }
  changes_.clear();
  for (const auto& [entry, coarse_sides] : shown) show(*entry, coarse_sides);
  return swapped;
}

void ChunkCache::show(Entry& entry, CoarseSides coarse_sides) {
  KNOLL_ASSERT(entry.now && entry.needs > 0);
  refresh(entry);
  if (entry.shown == coarse_sides) return;
  events_.push_back({StreamEvent::Kind::shown, entry.now.id, entry.now.made.chunk, coarse_sides});
  if (!std::exchange(entry.shown, coarse_sides)) ++usage_.shown;
}

void ChunkCache::hide(Entry& entry) {
  if (!entry.shown) return;
  events_.push_back({StreamEvent::Kind::hidden, entry.now.id, entry.now.made.chunk});
  entry.shown.reset();
  --usage_.shown;
}

void ChunkCache::discard(Resident& held) {
  if (!held) return;
  evicted_.push_back(held);
  held = {};
}

bool ChunkCache::drop_one() {
  if (evicted_.empty()) return false;
  events_.push_back({StreamEvent::Kind::dropped, evicted_.front().id, evicted_.front().made.chunk});
  --usage_.ready;
  usage_.bytes -= evicted_.front().made.bytes;
  evicted_.pop_front();
  return true;
}

std::optional<StreamEvent> ChunkCache::take_event() {
  if (events_.empty()) return {};
  StreamEvent event = std::move(events_.front());
  events_.pop_front();
  return event;
}

}  // namespace knoll
