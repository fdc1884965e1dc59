#include "stream/workshop.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>

#include "base/float_mode.hpp"
#include "stream/quadtree.hpp"

namespace knoll {
namespace {

MadeChunk make_chunk(const World& world, const ChunkKey& key, std::optional<double> max_error, const Retouch& retouch,
                     Scratch& scratch) {
  const ExactFloatMode mode;
  if (max_error) max_error = std::ldexp(*max_error, key.level);
  Chunk chunk = world.generate(key, scratch, max_error);
  if (retouch) retouch(world, chunk, scratch);
  // Finer chunks stray from this one by about a cell, and objects stand out of it.
  double margin = key.level > 0 ? world.domain().spacing(key.level) : 0;
  for (const Object& object : chunk.objects) margin = std::max(margin, world.rules()[object.rule].reach);
  const Box box = box_of(chunk, world.domain().compass(chunk.origin), margin);
  const std::size_t bytes = chunk.bytes();
  return {std::make_shared<Chunk>(std::move(chunk)), box, bytes};
}

}  // namespace

/// What the owner and the workers share. The host's jobs may keep it alive after the workshop.
class Workshop::Bench {
 public:
  enum class Stage : std::uint8_t { waiting, taken };

  /// Makes the first waiting chunk, if there is one. The lock is open meanwhile.
  void work(std::unique_lock<std::mutex>& lock) {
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
      MadeChunk made = make_chunk(*own, key, max_error, retouch, scratch);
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
  Retouch retouch;
  std::mutex mutex;
  std::condition_variable wake;
  bool is_closed = false;
  std::shared_ptr<const World> world;
  ByKey<Stage> ordered;  ///< Until the owner takes them.
  std::deque<ChunkKey> waiting;
  std::deque<MadeChunk> finished;
  std::vector<Scratch> spare;
  std::size_t jobs_out = 0;  ///< With the host, and not yet begun.
  std::exception_ptr thrown;
  std::uint64_t cancelled = 0;
  double busy_seconds = 0;

 private:
  /// A chunk may have been cancelled while it was being made, and even ordered and made again.
  [[nodiscard]] bool is_awaited(const ChunkKey& key, const std::shared_ptr<const World>& from) const {
    const auto entry = ordered.find(key);
    return from == world && entry != ordered.end() && entry->second == Stage::taken &&
           std::ranges::none_of(finished, [&](const MadeChunk& made) { return made.chunk->key == key; });
  }
};

Workshop::Workshop(Workers workers, std::optional<double> max_error, Retouch retouch)
    : workers_(std::move(workers)), bench_(std::make_shared<Bench>()) {
  bench_->max_error = max_error;
  bench_->retouch = std::move(retouch);
  const auto serve = [&bench = *bench_] {
    std::unique_lock lock(bench.mutex);
    while (!bench.is_closed) {
      bench.wake.wait(lock, [&] { return bench.is_closed || !bench.waiting.empty(); });
      bench.work(lock);
    }
  };
  try {
    for (int i = 0; i < workers_.threads && !workers_.submit; ++i) threads_.start(serve);
  } catch (...) {
    close();
    throw;
  }
}

Workshop::~Workshop() { close(); }

void Workshop::close() {
  const std::scoped_lock lock(bench_->mutex);
  bench_->is_closed = true;
  bench_->waiting.clear();
  bench_->ordered.clear();
  bench_->wake.notify_all();
}

void Workshop::order(const std::shared_ptr<const World>& world, const std::vector<ChunkKey>& keys) {
  Bench& bench = *bench_;
  std::unique_lock lock(bench.mutex);
  ByKey<Bench::Stage> before = std::exchange(bench.ordered, {});
  if (std::exchange(bench.world, world) != world) {
    bench.cancelled += std::exchange(before, {}).size();
    bench.finished.clear();
  }
  bench.waiting.clear();
  for (const ChunkKey& key : keys) {
    const auto earlier = before.extract(key);
    const Bench::Stage stage = earlier ? earlier.mapped() : Bench::Stage::waiting;
    if (bench.ordered.try_emplace(key, stage).second && stage == Bench::Stage::waiting) bench.waiting.push_back(key);
  }
  bench.cancelled += before.size();
  std::erase_if(bench.finished, [&](const MadeChunk& made) { return before.contains(made.chunk->key); });
  const bool has_work = !bench.waiting.empty();
  lock.unlock();
  if (has_work) bench.wake.notify_all();
  dispatch();
}

void Workshop::dispatch() {
  // A job picks its chunk only when it starts, so one that waited long in the host's queue is not stale.
  constexpr std::size_t most_out = 16;
  while (workers_.submit) {
    {
      const std::scoped_lock lock(bench_->mutex);
      if (bench_->jobs_out >= std::min(bench_->waiting.size(), most_out) || bench_->finished.size() >= 2 * most_out)
        return;
      ++bench_->jobs_out;
    }
    workers_.submit([bench = bench_] {
      std::unique_lock lock(bench->mutex);
      --bench->jobs_out;
      bench->work(lock);
    });
  }
}

std::optional<MadeChunk> Workshop::take() {
  std::unique_lock lock(bench_->mutex);
  if (!has_workers()) bench_->work(lock);
  if (bench_->thrown) std::rethrow_exception(std::exchange(bench_->thrown, nullptr));
  if (bench_->finished.empty()) return {};
  MadeChunk made = std::move(bench_->finished.front());
  bench_->finished.pop_front();
  bench_->ordered.erase(made.chunk->key);
  return made;
}

std::uint64_t Workshop::cancelled() const {
  const std::scoped_lock lock(bench_->mutex);
  return bench_->cancelled;
}

double Workshop::busy_seconds() const {
  const std::scoped_lock lock(bench_->mutex);
  return bench_->busy_seconds;
}

}  // namespace knoll
