#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "base/threads.hpp"
#include "stream/viewer.hpp"
#include "world/world.hpp"

namespace knoll {

/// Who makes the chunks.
struct Workers {
  /// Threads of the streamer's own. With none, and no `submit`, chunks are made within the frame's budget.
  int threads = 1;
  /// Hands a job to the host's job system, in place of those threads. It must run each once, on any thread, at any
  /// time, even after the streamer is gone. A job makes at most one chunk.
  std::function<void(std::function<void()>)> submit = {};
};

/// Changes a chunk that has just been made, on the thread that made it.
using ChunkHook = std::function<void(const World&, Chunk&, Scratch&)>;

struct MadeChunk {
  std::shared_ptr<const Chunk> chunk = {};
  Box box = {};
  std::size_t bytes = 0;
};

/// Makes chunks in the order of a list, which its one owner keeps replacing.
class JobQueue {
 public:
  /// `max_error` is for the finest level, and doubles with each above. Without it chunks keep all their triangles.
  JobQueue(Workers workers, std::optional<double> max_error, ChunkHook on_made = {});
  ~JobQueue();
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;

  /// Work that is not on the new list is cancelled, and all work is if the world is another.
  void schedule(const std::shared_ptr<const World>& world, const std::vector<ChunkKey>& keys);
  /// A finished chunk, if there is one; without workers it makes the next. It rethrows what a worker threw.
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
