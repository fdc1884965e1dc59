#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>

#include "stream/job_queue.hpp"
#include "stream/quadtree.hpp"

namespace knoll {

/// Each chunk is `ready` once, then shown and hidden any number of times, and `dropped` once, while hidden.
struct StreamEvent {
  enum class Kind : std::uint8_t { ready, shown, hidden, dropped };

  Kind kind;
  std::uint64_t id;  ///< Unique within a streamer. A chunk that is generated again gets a new id.
  std::shared_ptr<const Chunk> chunk;
  /// Which seams to draw. When they change, a chunk that is shown is `shown` again.
  CoarseSides coarse_sides = 0;
};

/// The chunks that a streamer holds, and the events that keep its host's copies in step with them.
class ChunkCache {
 public:
  void add(MadeChunk made);

  /// Between `begin_plan` and `end_plan`, the streamer calls `need` for each chunk that it needs. All other chunks
  /// count as cached, and the least recently needed are evicted first.
  void begin_plan() { ++plan_; }
  struct Need {
    bool can_show;
    bool must_make;
  };
  Need need(const ChunkKey& key);
  void mark_split(const ChunkKey& key) { entries_.at(key).split_in = plan_; }
  void end_plan(std::span<const ChosenChunk> shown, std::size_t cache_bytes);

  [[nodiscard]] bool can_show(const ChunkKey& key) const;
  /// `box` and `was_split` require `can_show(key)`. `was_split` refers to the previous plan.
  [[nodiscard]] const Box& box(const ChunkKey& key) const { return entries_.at(key).now.made.box; }
  [[nodiscard]] bool was_split(const ChunkKey& key) const { return entries_.at(key).split_in + 1 == plan_; }

  /// Marks the chunks for which `is_changed` is true as out of date. Their replacements are held back until every
  /// needed one is ready, so that an edit appears in a single frame.
  void invalidate(std::function<bool(const ChunkKey&)> is_changed);
  [[nodiscard]] bool is_swapping() const { return static_cast<bool>(is_changed_); }
  [[nodiscard]] bool can_swap() const;
  /// Swaps in the replacements if all needed ones are ready. Returns true if no chunk is out of date afterwards.
  bool try_swap();

  [[nodiscard]] bool has_events() const { return !events_.empty(); }
  std::optional<StreamEvent> take_event();
  /// Queues the `dropped` event of one evicted chunk. Returns false if no chunk is waiting to be dropped.
  bool drop_one();

  struct Usage {
    std::size_t shown = 0;
    std::size_t ready = 0;
    std::size_t bytes = 0;
    std::size_t cache_bytes = 0;
  };
  [[nodiscard]] Usage usage() const;
  [[nodiscard]] std::uint64_t added() const { return added_; }

 private:
  struct Resident {
    MadeChunk made = {};
    std::uint64_t id = 0;

    explicit operator bool() const { return id != 0; }
  };
  struct Entry {
    Resident now;
    Resident next;  ///< The replacement for an outdated `now`, until the swap.
    bool is_outdated = false;
    std::optional<CoarseSides> shown;
    std::uint64_t needed_in = 0;  ///< The last plan that needed the chunk. The next two are plan numbers too.
    std::uint64_t split_in = 0;
    std::uint64_t shown_in = 0;
  };

  void hide(Entry& entry);
  void discard(Resident& held);
  void trim(std::size_t cache_bytes);

  ByKey<Entry> entries_;
  std::function<bool(const ChunkKey&)> is_changed_;
  std::deque<StreamEvent> events_;
  std::deque<Resident> evicted_;
  std::uint64_t plan_ = 1;
  std::uint64_t added_ = 0;
};

}  // namespace knoll
