#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "stream/chunk_cache.hpp"

namespace knoll {

struct StreamOptions {
  /// Ground within this many game metres of a viewer gets the finest level. The distance doubles with each coarser
  /// level. The default is the width of 100 finest cells.
  std::optional<double> detail_distance = {};
  double look_ahead = 1;                 ///< Seconds of each viewer's travel that are prepared.
  std::size_t cache_bytes = 32U << 20U;  ///< The budget for chunks that no viewer needs at present.
  std::optional<double> max_error = {};  ///< See JobQueue.
  Workers workers = {};
  /// Returns seconds on any steady clock. If empty, the system's steady clock is used.
  std::function<double()> clock = {};
  ChunkHook on_made = {};
};

Status check_options(const World& world, const StreamOptions& options);
Status check_viewers(const World& world, std::span<const Viewer> viewers);

struct StreamStats {
  std::size_t shown = 0;
  std::size_t ready = 0;    ///< Shown or not.
  std::size_t pending = 0;  ///< Wanted and not yet ready.
  std::size_t bytes = 0;
  std::size_t cache_bytes = 0;  ///< The part of `bytes` that no viewer needs at present.
  std::uint64_t made = 0;
  std::uint64_t cancelled = 0;
  std::uint64_t plans = 0;  ///< How often it has worked out what to show.
  double busy_seconds = 0;
};

/// Keeps the ground around some viewers ready and shown. It is for one thread at a time.
///
/// A chunk gives way to finer ones only when all four are ready, and stays ready beneath them. So whichever way a
/// viewer turns or retreats, there is something to show, and the shown chunks always meet.
class Streamer {
 public:
  /// The options must pass `check_options`.
  Streamer(World world, StreamOptions options);

  /// Begins a frame, whose events are then read with `next`. The viewers must pass `check_viewers`.
  void update(std::span<const Viewer> viewers, double budget_seconds);
  /// Returns the frame's next event, or nothing when there are no more. Time that the caller spends between events
  /// counts against the budget. `ready` and `dropped` events stop when the budget is nearly spent, but a frame gives at
  /// least one of each if any is waiting. A plan's `hidden` and `shown` events are never split across frames.
  std::optional<StreamEvent> next();

  /// Switches to an edited copy of the same compiled recipe. The chunks that differ are generated again, and are all
  /// swapped in within one frame.
  void set_world(World world);
  /// Switches to any world with the same domain and rules. Only the chunks that `change` touches are generated again.
  void set_world(World world, const Ball& change);
  /// The distance must be one that `check_options` accepts.
  void set_detail_distance(double distance);

  /// Whether all that the viewers want is shown.
  [[nodiscard]] bool is_settled() const { return !is_dirty_ && pending_ == 0 && !cache_.has_events(); }
  [[nodiscard]] StreamStats stats() const;
  [[nodiscard]] double detail_distance() const { return *options_.detail_distance; }

 private:
  enum class Phase : std::uint8_t { receiving, dropping, over };

  /// Whether another step, as long as this frame's longest, and then `reserve` seconds fit in the budget. It is always
  /// true while `done`, the number of steps so far, is 0.
  bool has_time(std::size_t done, double reserve);
  bool receive();
  void plan();
  void adopt_edits();
  [[nodiscard]] std::vector<ChunkKey> roots_at(int level) const;
  /// Returns the root chunks that can be shown, and requests the missing ones.
  std::vector<ChunkKey> ready_roots();
  /// How far a viewer will move in the look-ahead time, limited to its radius.
  [[nodiscard]] DVec3 look_ahead_of(const Viewer& viewer) const;
  [[nodiscard]] bool wants_split(const ChunkKey& key);
  [[nodiscard]] bool can_split(const ChunkKey& key);
  /// Marks a chunk as needed, and requests it if it is missing or out of date. Returns whether it can be shown.
  bool need(const ChunkKey& key, const std::function<double()>& urgency);

  std::shared_ptr<const World> world_;
  std::optional<World> edited_;  ///< The next world. It waits here until the previous edit has been swapped in.
  std::vector<Ball> changes_;    ///< Where `edited_` differs, if the caller said so. Otherwise its history tells.
  StreamOptions options_;
  std::vector<Viewer> viewers_;
  std::optional<int> root_level_;
  ChunkCache cache_;
  /// The chunks that the current plan requests, each with its urgency. Lower values are generated first.
  std::vector<std::pair<double, ChunkKey>> requests_;

  Phase phase_ = Phase::over;
  bool is_dirty_ = false;
  double deadline_ = 0;
  double last_time_ = 0;
  double longest_step_ = 0;  ///< In this frame.
  double plan_seconds_ = 0;
  std::size_t received_ = 0;  ///< In this frame, like `dropped_`.
  std::size_t dropped_ = 0;
  std::size_t pending_ = 0;
  std::uint64_t plans_ = 0;
  JobQueue queue_;
};

}  // namespace knoll
