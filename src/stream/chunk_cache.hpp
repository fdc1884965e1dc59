#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include "stream/job_queue.hpp"
#include "stream/key_index.hpp"
#include "stream/quadtree.hpp"

namespace knoll {

/// Each chunk is `ready` once, then shown and hidden any number of times, and `dropped` once, while hidden.
struct StreamEvent {
  enum class Kind : std::uint8_t { ready, shown, hidden, dropped };

  Kind kind;
  std::uint64_t id;  ///< Unique within a streamer. A chunk that an edit changes gets a new id.
  std::shared_ptr<const Chunk> chunk;
  /// Which seams to draw. When they change, a chunk that is shown is `shown` again.
  CoarseSides coarse_sides = 0;
  /// For `ready`: 0, or the id of a chunk with the same meshes, which is hidden and will be dropped in this frame.
  std::uint64_t replaces = 0;
};

/// The chunks whose showing has changed. Each has the seams to draw it with, or nothing if it is to be hidden.
using ShownChanges = ByKey<std::optional<CoarseSides>>;

/// The chunks that a streamer holds, and the events that keep its host's copies in step with them. Apart from
/// `forget_needs`, each call costs in proportion to what it changes, and not to what is held.
class ChunkCache {
 public:
  /// `margin` is for chunks that depend on ground further out than a plain one does; see `KeyIndex`.
  ChunkCache(std::shared_ptr<const World> world, double margin) : world_(std::move(world)), index_(domain(), margin) {}
  [[nodiscard]] const Domain& domain() const { return world_->domain(); }

  /// Each `need` is undone by one `release`. A needed chunk is requested if it is missing or out of date. All others
  /// count as cached, and the least recently needed are evicted first.
  void need(const ChunkKey& key);
  void release(const ChunkKey& key);
  /// Releases every chunk, and adds the hiding of each shown one to `changes`.
  void forget_needs(ShownChanges& changes);
  /// Shows and hides chunks, and evicts those that do not fit. Returns the requests that have been withdrawn.
  std::vector<ChunkKey> end_plan(const ShownChanges& changes, std::size_t cache_bytes);

  /// The chunks that have to be made. Each maps to whether an edit is waiting for it.
  [[nodiscard]] const ByKey<bool>& requests() const { return requests_; }
  /// Takes a requested chunk.
  void add(MadeChunk made);
  /// A `shown` event for each chunk that is shown. It looks at all that are held.
  [[nodiscard]] std::vector<StreamEvent> shown() const;
  /// Null unless the chunk can be shown.
  [[nodiscard]] const Box* box(const ChunkKey& key) const;

  /// Takes the latest world, and the places where it has lost objects or cells. A shown chunk there is brought up to
  /// date by `apply_removal`, and a hidden one by `apply_hidden_removal` or else just before it is shown.
  void set_world(std::shared_ptr<const World> world, std::span<const Ball> removals);
  [[nodiscard]] bool has_removals() const { return !awaiting_removal_.empty(); }
  /// Replaces the shown chunk that has waited longest for a removal. Returns false if none has to change.
  bool apply_removal();
  /// Replaces one needed but hidden chunk in which removals have stopped for a while. Call it at most once a frame. It
  /// keeps that work out of the frame in which several large chunks merge.
  void apply_hidden_removal();

  /// Marks the chunks that the changes touch as out of date, and returns their keys. Their replacements are held back
  /// until every needed one is ready, so that an edit appears in a single frame.
  std::vector<ChunkKey> invalidate(std::vector<Ball> changes);
  [[nodiscard]] bool is_swapping() const { return !changes_.empty(); }
  [[nodiscard]] bool can_swap() const;
  /// Swaps in the replacements, and returns their keys. It requires `can_swap`.
  std::vector<ChunkKey> swap();

  [[nodiscard]] bool has_events() const { return !events_.empty(); }
  std::optional<StreamEvent> take_event();
  /// Queues the `dropped` event of one evicted chunk. Returns false if no chunk is waiting to be dropped.
  bool drop_one();

  struct Usage {
    std::size_t shown = 0;
    std::size_t ready = 0;
    std::size_t bytes = 0;
    std::size_t cache_bytes = 0;
    std::uint64_t added = 0;
  };
  [[nodiscard]] const Usage& usage() const { return usage_; }

 private:
  struct Resident {
    MadeChunk made = {};
    std::uint64_t id = 0;
    std::optional<Ball> removals = {};  ///< Around the removals that have not been applied to it.

    explicit operator bool() const { return id != 0; }
  };
  struct Entry {
    Resident now;
    Resident next;                 ///< The replacement for an outdated `now`, until the swap.
    std::optional<Ball> removals;  ///< Around those that a running job may have missed.
    std::optional<CoarseSides> shown;
    int needs = 0;
    std::uint64_t cached_in = 0;  ///< The plan that stopped needing it, or 0 unless it is in `cached_`.

    [[nodiscard]] std::size_t bytes() const { return now.made.bytes + next.made.bytes; }
  };
  /// Among chunks that were last needed in the same plan, finer ones are evicted first, because a chunk cannot be shown
  /// without its parent.
  using Age = std::tuple<std::uint64_t, int, ChunkKey>;

  void request_if_missing(const ChunkKey& key, const Entry& entry);
  void uncache(const ChunkKey& key, Entry& entry);
  void erase(ChunkKey key);
  void show(Entry& entry, CoarseSides coarse_sides);
  void hide(Entry& entry);
  void discard(Resident& held);
  /// Applies the removals that `entry.now` lacks. If that changes it, the new chunk is left hidden.
  void refresh(Entry& entry);

  std::shared_ptr<const World> world_;
  ByKey<Entry> entries_;
  KeyIndex index_;
  ByKey<bool> requests_;
  std::vector<ChunkKey> released_;  ///< In this plan.
  std::set<Age> cached_;
  std::deque<ChunkKey> awaiting_removal_;
  ByKey<int> hidden_removals_;  ///< Hidden chunks that lack removals, each with the frames that it has yet to wait.
  std::vector<Ball> changes_;   ///< Those of the edits that are waiting to be swapped in.
  /// The entries that `changes_` touch. Each maps to whether the swap waits for it. It does not wait for those that
  /// were first needed later, or a viewer that keeps moving could put it off for ever.
  ByKey<bool> outdated_;
  std::deque<StreamEvent> events_;
  std::deque<Resident> evicted_;
  Usage usage_;
  std::uint64_t plan_ = 0;
  std::uint64_t last_id_ = 0;
};

}  // namespace knoll
