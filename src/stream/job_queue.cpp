#include "stream/job_queue.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>

#include "base/assert.hpp"
#include "base/float_mode.hpp"
#include "stream/quadtree.hpp"

namespace knoll {
namespace {

MadeChunk make_chunk(const World& world, const ChunkKey& key, std::optional<double> max_error, const ChunkHook& on_made,
                     Scratch& scratch) {
  const ExactFloatMode mode;
  if (max_error) max_error = std::ldexp(*max_error, key.level);
  Chunk chunk = world.generate(key, scratch, max_error);
  if (on_made) on_made(world, chunk, scratch);
  // The box also has to hold this chunk's finer descendants, which differ from it by about a cell, and its objects.
  double margin = key.level > 0 ? world.domain().spacing(key.level) : 0;
  for (const Object& object : chunk.objects) margin = std::max(margin, world.rules()[object.rule].reach);
  const Box box = box_of(chunk, world.domain().compass(chunk.origin), margin);
  const std::size_t bytes = chunk.bytes();
  return {std::make_shared<Chunk>(std::move(chunk)), box, bytes};
}

}  // namespace

/// What the owner and the workers share. The host's jobs may keep it alive after the queue.
class JobQueue::Shared {
 public:
  enum class Stage : std::uint8_t { waiting, taken };

  /// Generates the first waiting chunk, if there is one. `lock` is released during generation.
  void work(std::unique_lock<std::mutex>& lock) {
    KNOLL_ASSERT(lock.owns_lock());
    if (waiting.empty()) return;
    const ChunkKey key = waiting.front();
    waiting.pop_front();
    const std::shared_ptr<const World> own = world;
    ordered[key] = Stage::taken;
    try {
      Scratch scratch;
      if (!spare.empty()) {
        scratch = std::move(spare.back());
        spare.pop_back();
      }
      lock.unlock();
      const auto start = std::chrono::steady_clock::now();
      MadeChunk made = make_chunk(*own, key, max_error, on_made, scratch);
      const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
      lock.lock();
      busy_seconds += took.count();
      spare.push_back(std::move(scratch));
      if (is_awaited(key, own)) finished.push_back(std::move(made));
    } catch (...) {
      if (!lock.owns_lock()) lock.lock();
      thrown = std::current_exception();
      ordered.erase(key);
    }
  }

  std::optional<double> max_error;
  ChunkHook on_made;
  std::mutex mutex;
  std::condition_variable wake;
  bool is_closed = false;
  std::shared_ptr<const World> world;
  ByKey<Stage> ordered;  ///< Every scheduled chunk, until `take` returns it or it is cancelled.
  std::deque<ChunkKey> waiting;
  std::deque<MadeChunk> finished;
  std::vector<Scratch> spare;
  std::size_t jobs_out = 0;  ///< Jobs that were submitted to the host and have not started.
  std::exception_ptr thrown;
  std::uint64_t cancelled = 0;
  double busy_seconds = 0;

 private:
  /// Whether a chunk that has just been generated is still wanted. Meanwhile it may have been cancelled, or even
  /// scheduled again and finished by another worker.
  [[nodiscard]] bool is_awaited(const ChunkKey& key, const std::shared_ptr<const World>& from) const {
    const auto entry = ordered.find(key);
    return from == world && entry != ordered.end() && entry->second == Stage::taken &&
           std::ranges::none_of(finished, [&](const MadeChunk& made) { return made.chunk->key == key; });
  }
};

JobQueue::JobQueue(Workers workers, std::optional<double> max_error, ChunkHook on_made)
    : workers_(std::move(workers)), shared_(std::make_shared<Shared>()) {
  shared_->max_error = max_error;
  shared_->on_made = std::move(on_made);
  const auto serve = [&shared = *shared_] {
    std::unique_lock lock(shared.mutex);
    while (!shared.is_closed) {
      shared.wake.wait(lock, [&] { return shared.is_closed || !shared.waiting.empty(); });
      shared.work(lock);
    }
  };
  try {
    for (int i = 0; i < workers_.threads && !workers_.submit; ++i) threads_.start(serve);
  } catch (...) {
    close();
    throw;
  }
}

JobQueue::~JobQueue() { close(); }

void JobQueue::close() {
  const std::scoped_lock lock(shared_->mutex);
  shared_->is_closed = true;
  shared_->waiting.clear();
  shared_->ordered.clear();
  shared_->wake.notify_all();
}

void JobQueue::schedule(const std::shared_ptr<const World>& world, const std::vector<ChunkKey>& keys) {
  KNOLL_ASSERT(world != nullptr);
  Shared& shared = *shared_;
  std::unique_lock lock(shared.mutex);
  ByKey<Shared::Stage> before = std::exchange(shared.ordered, {});
  if (std::exchange(shared.world, world) != world) {
    shared.cancelled += std::exchange(before, {}).size();
    shared.finished.clear();
  }
  shared.waiting.clear();
  for (const ChunkKey& key : keys) {
    const auto earlier = before.extract(key);
    const Shared::Stage stage = earlier ? earlier.mapped() : Shared::Stage::waiting;
    if (shared.ordered.try_emplace(key, stage).second && stage == Shared::Stage::waiting) shared.waiting.push_back(key);
  }
  shared.cancelled += before.size();
  std::erase_if(shared.finished, [&](const MadeChunk& made) { return before.contains(made.chunk->key); });
  const bool has_work = !shared.waiting.empty();
  lock.unlock();
  if (has_work) shared.wake.notify_all();
  dispatch();
}

void JobQueue::dispatch() {
  // A job picks its chunk only when it starts, so one that waited long in the host's queue is not stale.
  constexpr std::size_t most_out = 16;
  while (workers_.submit) {
    {
      const std::scoped_lock lock(shared_->mutex);
      if (shared_->jobs_out >= std::min(shared_->waiting.size(), most_out) || shared_->finished.size() >= 2 * most_out)
        return;
      ++shared_->jobs_out;
    }
    try {
      workers_.submit([shared = shared_] {
        std::unique_lock lock(shared->mutex);
        --shared->jobs_out;
        shared->work(lock);
      });
    } catch (...) {
      // The job will never run, so it must not keep a later one from being submitted.
      const std::scoped_lock lock(shared_->mutex);
      --shared_->jobs_out;
      throw;
    }
  }
}

std::optional<MadeChunk> JobQueue::take() {
  std::unique_lock lock(shared_->mutex);
  if (!has_workers()) shared_->work(lock);
  if (shared_->thrown) std::rethrow_exception(std::exchange(shared_->thrown, nullptr));
  if (shared_->finished.empty()) return {};
  MadeChunk made = std::move(shared_->finished.front());
  shared_->finished.pop_front();
  shared_->ordered.erase(made.chunk->key);
  return made;
}

std::uint64_t JobQueue::cancelled() const {
  const std::scoped_lock lock(shared_->mutex);
  return shared_->cancelled;
}

double JobQueue::busy_seconds() const {
  const std::scoped_lock lock(shared_->mutex);
  return shared_->busy_seconds;
}

}  // namespace knoll
