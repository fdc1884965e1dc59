#pragma once

// What the streamer's tests share.

#include <deque>
#include <map>
#include <thread>
#include <utility>

#include "stream/streamer.hpp"
#include "support/worlds.hpp"

namespace knoll::test {

inline const std::string hills = "height = [{type = 'noise', scale = 300, octaves = 2, amplitude = 9}]\n";
inline const std::string posts = "sites = [{name = 'post', count = 0}]\n";
constexpr double frame_seconds = 1.0 / 60;

enum class Helpers : std::uint8_t { host_jobs, own_threads, nobody };

/// A host that holds the streamer to the rules of its events. Its clock moves only when it uploads or plans.
class Game {
 public:
  Game(const World& world, StreamOptions options, Helpers helpers = Helpers::host_jobs)
      : world_(world), streamer_(world, completed(std::move(options), helpers)) {}

  /// Runs some jobs, and then one frame. Returns how many chunks became ready.
  int frame(const std::vector<Viewer>& viewers, std::size_t jobs_to_run = 1000, double budget = 1) {
    for (; jobs_to_run > 0 && !jobs.empty(); --jobs_to_run) {
      jobs.front()();
      jobs.pop_front();
    }
    int arrivals = 0;
    streamer_.update(viewers, budget);
    while (const std::optional<ObjectEvent> event = streamer_.next_object()) take(*event);
    while (const std::optional<StreamEvent> event = streamer_.next()) {
      take(*event);
      arrivals += event->kind == StreamEvent::Kind::ready ? 1 : 0;
    }
    return arrivals;
  }

  void settle(const std::vector<Viewer>& viewers) {
    for (frame(viewers); !streamer_.is_settled(); frame(viewers)) std::this_thread::yield();
  }

  /// The levels of the shown chunks over a point.
  [[nodiscard]] std::vector<int> levels_at(const DVec3& point) const {
    std::vector<int> levels;
    for (int level = 0; level <= world_.domain().root_level(1e5); ++level) {
      if (shown.contains(world_.domain().key_at(point, level))) levels.push_back(level);
    }
    return levels;
  }

  /// Ground within the distance is shown once, and each seam suits the neighbour that is shown.
  [[nodiscard]] testing::AssertionResult is_whole(const DVec3& around, double distance) const {
    for (int i = 0; i < 400; ++i) {
      const DVec3 offset = DVec3(i % 20 - 9.5, 0, std::floor(i / 20.0) - 9.5) * (distance / 9.5);
      if (length(offset) <= distance && levels_at(around + offset).size() != 1)
        return testing::AssertionFailure() << "a hole or an overlap at " << offset.x << ", " << offset.z;
    }
    return has_right_seams();
  }

  [[nodiscard]] testing::AssertionResult has_right_seams() const {
    const Domain& domain = world_.domain();
    for (const auto& [key, event] : shown) {
      for (const Side side : domain.sides()) {
        const ChunkKey next = domain.neighbour(key, side);
        const bool is_coarse = (event.coarse_sides >> static_cast<unsigned>(side) & 1U) != 0;
        if (shown.contains(is_coarse ? next : domain.parent(next)) ||
            shown.contains(domain.parent(domain.parent(next))))
          return testing::AssertionFailure() << "a wrong seam at level " << key.level;
      }
    }
    return testing::AssertionSuccess();
  }

  Streamer* operator->() { return &streamer_; }

  std::map<std::uint64_t, std::shared_ptr<const Chunk>> held;
  std::map<ChunkKey, StreamEvent> shown;
  std::map<std::uint64_t, Object> spawned;
  std::vector<ObjectEvent> object_events;
  std::vector<ChunkKey> arrived;
  std::deque<std::function<void()>> jobs;
  std::size_t events = 0;
  double now = 0;
  double upload_seconds = 0;
  double spawn_seconds = 0;
  double step_seconds = 0;  ///< What each step of planning adds to the clock.
  std::size_t uploads = 0;  ///< Chunks that came with meshes of their own.

  [[nodiscard]] double time() const {
    return step_seconds > 0 ? now + step_seconds * static_cast<double>(streamer_.stats().plan_steps) : now;
  }

 private:
  StreamOptions completed(StreamOptions options, Helpers helpers) {
    options.clock = [this] { return time(); };
    options.workers.threads = helpers == Helpers::own_threads ? 3 : 0;
    if (helpers == Helpers::host_jobs)
      options.workers.submit = [this](std::function<void()> job) { jobs.push_back(std::move(job)); };
    return options;
  }

  void take(const ObjectEvent& event) {
    object_events.push_back(event);
    now += spawn_seconds;
    ASSERT_EQ(spawned.contains(event.object.id), event.kind != ObjectEvent::Kind::entered);
    spawned[event.object.id] = event.object;
    if (event.kind == ObjectEvent::Kind::left) spawned.erase(event.object.id);
  }

  void take(const StreamEvent& event) {
    ++events;
    const ChunkKey& key = event.chunk->key;
    const bool is_shown = shown.contains(key) && shown.at(key).id == event.id;
    ASSERT_EQ(held.contains(event.id), event.kind != StreamEvent::Kind::ready);
    switch (event.kind) {
      case StreamEvent::Kind::ready:
        ASSERT_GT(event.id, std::exchange(last_id_, event.id));
        held[event.id] = event.chunk;
        if (event.replaces != 0) {
          ASSERT_FALSE(shown.contains(key));
          ASSERT_TRUE(same_bits(held.at(event.replaces)->ground.positions, event.chunk->ground.positions));
          ASSERT_EQ(held.at(event.replaces)->ground.indices, event.chunk->ground.indices);
          break;
        }
        ++uploads;
        arrived.push_back(key);
        now += upload_seconds;
        break;
      case StreamEvent::Kind::shown:
        ASSERT_EQ(shown.contains(key), is_shown);
        shown.insert_or_assign(key, event);
        break;
      case StreamEvent::Kind::hidden:
        ASSERT_TRUE(is_shown);
        shown.erase(key);
        break;
      case StreamEvent::Kind::dropped:
        ASSERT_FALSE(is_shown);
        held.erase(event.id);
        break;
    }
  }

  World world_;
  std::uint64_t last_id_ = 0;
  Streamer streamer_;
};

inline Viewer at(double x, double z, double radius = 250) { return {.position = {x, 10, z}, .radius = radius}; }

}  // namespace knoll::test
