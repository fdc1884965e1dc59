#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "stream/chunk_cache.hpp"

namespace knoll {

struct StreamOptions {
  /// The finest level is wanted this near a viewer, and each level above within twice the distance of the one below.
  /// By default 100 finest cells.
  std::optional<double> detail_distance = {};
  double look_ahead = 1;                 ///< Seconds of each viewer's travel that are prepared.
  std::size_t cache_bytes = 32U << 20U;  ///< For chunks that nothing needs just now.
  std::optional<double> max_error = {};  ///< See JobQueue.
  Workers workers = {};
  /// Seconds on any steady clock. Empty for the system's.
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
  std::size_t cache_bytes = 0;  ///< The part of them that nothing needs just now.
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
  /// The options pass `check_options`.
  Streamer(World world, StreamOptions options);

  /// Begins a frame, whose events follow from `next`. The viewers pass `check_viewers`.
  void update(std::span<const Viewer> viewers, double budget_seconds);
  /// Nothing once the frame's events are over. The time that the caller takes between events counts against the budget:
  /// `ready` and `dropped` stop when it is nearly used up, but each comes at least once if it can, and what is hidden
  /// and shown always comes whole.
  std::optional<StreamEvent> next();

  /// An edited copy of the same compiled recipe. The chunks that differ are made again, and all swap in one frame.
  void set_world(World world);
  /// The same for any world with the same domain and rules, of which only what `change` touches is made again.
  void set_world(World world, const Ball& change);
  /// It passes `check_options`.
  void set_detail_distance(double distance);

  /// Whether all that the viewers want is shown.
  [[nodiscard]] bool is_settled() const { return !is_dirty_ && pending_ == 0 && !cache_.has_events(); }
  [[nodiscard]] StreamStats stats() const;
  [[nodiscard]] double detail_distance() const { return *options_.detail_distance; }

 private:
  enum class Phase : std::uint8_t { receiving, dropping, over };

  bool has_time(std::size_t done, double reserve);
  bool receive();
  void plan();
  void adopt_edits();
  [[nodiscard]] std::vector<ChunkKey> roots_at(int level) const;
  /// Orders those that are missing.
  std::vector<ChunkKey> ready_roots();
  [[nodiscard]] DVec3 way_of(const Viewer& viewer) const;
  [[nodiscard]] bool wants_split(const ChunkKey& key);
  [[nodiscard]] bool can_split(const ChunkKey& key);
  /// Marks a chunk as needed, and orders it if it is missing or out of date. Returns whether it can be shown.
  bool need(const ChunkKey& key, const std::function<double()>& urgency);

  std::shared_ptr<const World> world_;
  std::optional<World> edited_;  ///< Waits until the last edit has swapped in.
  std::vector<Ball> changes_;    ///< Those of `edited_`, if it is from another recipe.
  StreamOptions options_;
  std::vector<Viewer> viewers_;
  std::optional<int> root_level_;
  ChunkCache cache_;
  std::vector<std::pair<double, ChunkKey>> orders_;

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
