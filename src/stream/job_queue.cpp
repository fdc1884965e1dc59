#include "stream/job_queue.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <iterator>
#include <mutex>

#include "base/assert.hpp"
#include "base/float_mode.hpp"
#include "stream/quadtree.hpp"
#include "world/collision/collision_chunk.hpp"

namespace knoll {
namespace {

MadeChunk make_chunk(const World& world, const World& latest, const ChunkKey& key, std::optional<double> max_error,
                     const ChunkHook& on_made, bool is_collision_only, Scratch& scratch) {
  const ExactFloatMode mode;
  if (max_error) max_error = std::ldexp(*max_error, key.level);
  Chunk chunk = is_collision_only ? collision_chunk(world, key, scratch) : world.generate(key, scratch, max_error);
  if (&latest != &world) {
    if (std::optional<Chunk> edited = latest.without_removed(chunk, {DVec3(0), 1e100})) chunk = std::move(*edited);
  }
  if (on_made) on_made(world, chunk, scratch);
  // The box also has to hold this chunk's finer descendants, which differ from it by about a cell, and its objects.
  double margin = key.level > 0 ? world.domain().spacing(key.level) : 0;
  for (const Object& object : chunk.objects) margin = std::max(margin, world.rules()[object.rule].reach);
  const Box box = box_of(chunk, world.domain().compass(chunk.origin), margin);
  const std::size_t bytes = chunk.bytes();
  return {std::make_shared<Chunk>(std::move(chunk)), box, bytes};
}

}  // namespace

MadeChunk MadeChunk::with(Chunk edited) const {
  const std::size_t size = edited.bytes();
  return {std::make_shared<Chunk>(std::move(edited)), box, size};
}

/// What the owner and the workers share. The host's jobs may keep it alive after the queue.
class JobQueue::Shared {
 public:
  /// Generates the next waiting chunk, if there is one. `lock` is released during generation.
  void work(std::unique_lock<std::mutex>& lock) {
    KNOLL_ASSERT(lock.owns_lock());
    if (waiting_count() == 0) return;
    if (!waiting[1 - turn_].empty()) turn_ = 1 - turn_;
    const ChunkKey key = waiting[turn_].front();
    waiting[turn_].pop_front();
    const std::uint64_t ticket = ++tickets_;
    // Meanwhile the chunk may be cancelled, or even be scheduled again and taken by another worker.
    const auto is_awaited = [&] { return taken.contains(key) && taken.at(key) == ticket; };
    try {
      taken[key] = ticket;
      std::array worlds{world, latest};
      Scratch scratch;
      if (!spare.empty()) {
        scratch = std::move(spare.back());
        spare.pop_back();
      }
      lock.unlock();
      const auto start = std::chrono::steady_clock::now();
      MadeChunk made = make_chunk(*worlds[0], *worlds[1], key, max_error, on_made, is_collision_only, scratch);
      worlds = {};
      const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
      lock.lock();
      busy_seconds += took.count();
      spare.push_back(std::move(scratch));
      if (is_awaited()) finished.push_back(std::move(made));
    } catch (...) {
      if (!lock.owns_lock()) lock.lock();
      thrown = std::current_exception();
      if (is_awaited()) taken.erase(key);
    }
  }

  std::size_t cancel(std::span<const ChunkKey> keys) {
    std::size_t count = 0;
    for (const ChunkKey& key : keys) count += taken.erase(key);
    if (count > 0) std::erase_if(finished, [&](const MadeChunk& made) { return !taken.contains(made.chunk->key); });
    return count;
  }

  [[nodiscard]] std::size_t waiting_count() const { return waiting[0].size() + waiting[1].size(); }

  std::optional<double> max_error;
  ChunkHook on_made;
  bool is_collision_only = false;
  std::mutex mutex;
  std::condition_variable wake;
  bool is_closed = false;
  std::shared_ptr<const World> world;
  std::shared_ptr<const World> latest;
  std::array<std::deque<ChunkKey>, 2> waiting;
  ByKey<std::uint64_t> taken;  ///< The ticket of each job that has begun, until `take` returns it or it is cancelled.
  std::deque<MadeChunk> finished;
  std::vector<Scratch> spare;
  std::size_t jobs_out = 0;  ///< Jobs that were submitted to the host and have not started.
  std::exception_ptr thrown;
  double busy_seconds = 0;

 private:
  std::size_t turn_ = 0;  ///< The list that the last job was taken from.
  std::uint64_t tickets_ = 0;
};

JobQueue::JobQueue(Workers workers, std::optional<double> max_error, ChunkHook on_made, bool is_collision_only)
    : workers_(std::move(workers)), shared_(std::make_shared<Shared>()) {
  shared_->max_error = max_error;
  shared_->on_made = std::move(on_made);
  shared_->is_collision_only = is_collision_only;
  const auto serve = [&shared = *shared_] {
    std::unique_lock lock(shared.mutex);
    while (!shared.is_closed) {
      shared.wake.wait(lock, [&] { return shared.is_closed || shared.waiting_count() > 0; });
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
  cancel_all();
  const std::scoped_lock lock(shared_->mutex);
  shared_->is_closed = true;
  shared_->wake.notify_all();
}

void JobQueue::cancel_all() {
  const std::scoped_lock lock(shared_->mutex);
  for (std::deque<ChunkKey>& list : shared_->waiting) list.clear();
  shared_->taken.clear();
  shared_->finished.clear();
}

std::size_t JobQueue::set_world(std::shared_ptr<const World> world, std::shared_ptr<const World> latest,
                                std::span<const ChunkKey> outdated) {
  KNOLL_ASSERT(world != nullptr && latest != nullptr);
  const std::scoped_lock lock(shared_->mutex);
  shared_->world.swap(world);
  shared_->latest.swap(latest);
  return shared_->cancel(outdated);
}

void JobQueue::schedule(const Lists& lists, std::span<const ChunkKey> withdrawn) {
  Shared& shared = *shared_;
  std::unique_lock lock(shared.mutex);
  shared.cancel(withdrawn);
  for (std::deque<ChunkKey>& list : shared.waiting) list.clear();
  for (std::size_t list = 0; list < lists.size(); ++list) {
    std::ranges::copy_if(lists[list], std::back_inserter(shared.waiting[list]),
                         [&](const ChunkKey& key) { return !shared.taken.contains(key); });
  }
  const bool has_work = shared.waiting_count() > 0;
  lock.unlock();
  if (has_work) shared.wake.notify_all();
}

void JobQueue::dispatch() {
  // A job picks its chunk only when it starts, so one that waited long in the host's queue is not stale.
  constexpr std::size_t most_out = 16;
  while (workers_.submit) {
    {
      const std::scoped_lock lock(shared_->mutex);
      if (shared_->jobs_out >= std::min(shared_->waiting_count(), most_out) || shared_->finished.size() >= 2 * most_out)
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
  shared_->taken.erase(made.chunk->key);
  return made;
}

double JobQueue::busy_seconds() const {
  const std::scoped_lock lock(shared_->mutex);
  return shared_->busy_seconds;
}

}  // namespace knoll
