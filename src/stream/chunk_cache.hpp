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
  std::uint64_t id;  ///< No other chunk of the streamer ever has it, not even the same one made again.
  std::shared_ptr<const Chunk> chunk;
  /// Which seams to draw. When they change, a chunk that is shown is `shown` again.
  CoarseSides coarse_sides = 0;
};

/// The chunks that a streamer holds, and the events that keep its host's copies in step with them.
class ChunkCache {
 public:
  void add(MadeChunk made);

  /// Between these a plan says which chunks it needs. The rest are a cache, and the longest unneeded of them go first.
  void begin_plan() { ++plan_; }
  struct Need {
    bool can_show;
    bool must_make;
  };
  Need need(const ChunkKey& key);
  void mark_split(const ChunkKey& key) { entries_.at(key).split_in = plan_; }
  void end_plan(std::span<const ChosenChunk> shown, std::size_t cache_bytes);

  [[nodiscard]] bool can_show(const ChunkKey& key) const;
  /// These two are for a chunk that can be shown.
  [[nodiscard]] const Box& box(const ChunkKey& key) const { return entries_.at(key).now.made.box; }
  [[nodiscard]] bool was_split(const ChunkKey& key) const { return entries_.at(key).split_in + 1 == plan_; }

  /// The chunks that pass the test are out of date. New ones for them are held back until all that are needed are made.
  void outdate(std::function<bool(const ChunkKey&)> is_changed);
  [[nodiscard]] bool is_swapping() const { return static_cast<bool>(is_changed_); }
  [[nodiscard]] bool can_swap() const;
  /// Returns whether nothing is out of date any more.
  bool swap_if_whole();

  [[nodiscard]] bool has_events() const { return !events_.empty(); }
  std::optional<StreamEvent> take_event();
  /// Gives the event for one chunk that is to go, if there is one.
  bool drop_one();

  struct Tally {
    std::size_t shown = 0;
    std::size_t ready = 0;
    std::size_t bytes = 0;
    std::size_t cache_bytes = 0;
  };
  [[nodiscard]] Tally tally() const;
  [[nodiscard]] std::uint64_t added() const { return added_; }

 private:
  struct Held {
    MadeChunk made = {};
    std::uint64_t id = 0;

    explicit operator bool() const { return id != 0; }
  };
  struct Entry {
    Held now;
    Held next;  ///< Waits for the swap.
    bool is_outdated = false;
    std::optional<CoarseSides> shown;
    std::uint64_t needed_in = 0;  ///< The number of a plan, like the next two.
    std::uint64_t split_in = 0;
    std::uint64_t shown_in = 0;
  };

  void hide(Entry& entry);
  void discard(Held& held);
  void trim(std::size_t cache_bytes);

  ByKey<Entry> entries_;
  std::function<bool(const ChunkKey&)> is_changed_;
  std::deque<StreamEvent> events_;
  std::deque<Held> going_;
  std::uint64_t plan_ = 1;
  std::uint64_t added_ = 0;
};

}  // namespace knoll
