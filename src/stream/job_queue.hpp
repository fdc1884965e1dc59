#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "base/threads.hpp"
#include "stream/viewer.hpp"
#include "world/world.hpp"

namespace knoll {

/// Chooses the threads on which chunks are generated.
struct Workers {
  /// Threads of the streamer's own. With none, and no `submit`, chunks are made within the frame's budget.
  int threads = 1;
  /// Hands a job to the host's job system, which then replaces `threads`. The host must run each job exactly once, on
  /// any thread and at any time, even after the streamer is destroyed. A job makes at most one chunk.
  std::function<void(std::function<void()>)> submit = {};
};

/// Changes a chunk that has just been made, on the thread that made it.
using ChunkHook = std::function<void(const World&, Chunk&, Scratch&)>;

struct MadeChunk {
  std::shared_ptr<const Chunk> chunk = {};
  Box box = {};
  std::size_t bytes = 0;
};

/// Generates chunks in the order of a priority list. One thread owns the queue, and replaces the list with each plan.
class JobQueue {
 public:
  /// `max_error` is for the finest level, and doubles with each above. Without it chunks keep all their triangles.
  JobQueue(Workers workers, std::optional<double> max_error, ChunkHook on_made = {});
  ~JobQueue();
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;

  /// Replaces the list. Work that is not on the new list is cancelled. If `world` differs from that of the last call,
  /// all earlier work is cancelled.
  void schedule(const std::shared_ptr<const World>& world, const std::vector<ChunkKey>& keys);
  /// Returns a finished chunk, if there is one. Without workers, it first generates the next chunk on the calling
  /// thread. It rethrows any exception that a worker threw.
  std::optional<MadeChunk> take();

  [[nodiscard]] bool has_workers() const { return !threads_.empty() || workers_.submit; }
  [[nodiscard]] std::uint64_t cancelled() const;
  /// The time that has gone into making chunks.
  [[nodiscard]] double busy_seconds() const;

 private:
  class Shared;
  void dispatch();
  void close();

  Workers workers_;
  std::shared_ptr<Shared> shared_;
  Threads threads_;
};

}  // namespace knoll
