#include "stream/streamer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "world/query/queries.hpp"

namespace knoll {
namespace {

/// A split chunk merges only at this multiple of the distance at which it split, so that a viewer on the threshold does
/// not make it flicker.
constexpr double hysteresis = 1.1;
/// The limit of `detail_distance`, in finest cells. It gives each viewer about a thousand finest chunks.
constexpr double most_detail_cells = 1024;

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool is_within(double value, double low, double high) { return value >= low && value <= high; }

}  // namespace

Status check_options(const World& world, const StreamOptions& options) {
  const double furthest = most_detail_cells * world.domain().spacing(0);
  if (options.detail_distance && !is_within(*options.detail_distance, 0, furthest))
    return failure(fmt::format("detail_distance must be from 0 to {:g} m, not {}", furthest, *options.detail_distance));
  if (!is_within(options.look_ahead, 0, 3600))
    return failure(fmt::format("look_ahead must be from 0 to 3600 seconds, not {}", options.look_ahead));
  if (options.max_error && !is_within(*options.max_error, 0, 1e9))
    return failure(fmt::format("max_error must be from 0 to 1e9 m, not {}", *options.max_error));
  if (!is_within(options.workers.threads, 0, 256))
    return failure(fmt::format("threads must be from 0 to 256, not {}", options.workers.threads));
  return {};
}

Status check_viewers(const World& world, std::span<const Viewer> viewers) {
  for (const Viewer& viewer : viewers) {
    if (Status status = check_points(world, std::span(&viewer.position, 1)); !status) return status;
    if (!std::isfinite(length(viewer.velocity))) return failure("a viewer's velocity is not finite");
    if (viewer.radius <= 0 || !is_within(viewer.radius, 0, limits::coordinate))
      return failure(fmt::format("a viewer's radius must be over 0 and at most {:g} m, not {}", limits::coordinate,
                                 viewer.radius));
    if (!viewer.frustum) continue;
    const auto& [forward, up, spread, window] = *viewer.frustum;
    const auto is_size = [](const DVec2& half) {
      return is_within(half.x, 0, limits::coordinate) && is_within(half.y, 0, limits::coordinate);
    };
    if (!is_size(spread) || !is_size(window) || spread.x + window.x == 0 || spread.y + window.y == 0) {
      return failure(
          "a viewer's 'spread' and 'window' must be finite and not negative, and give it a width and a height",
          "for a field of view of 60 degrees the spread is tan(30 degrees), or 0.577");
    }
  }
  return {};
}

Streamer::Streamer(World world, StreamOptions options)
    : world_(std::make_shared<World>(std::move(world))),
      options_(std::move(options)),
      queue_(options_.workers, options_.max_error, options_.on_made) {
  if (!options_.detail_distance) options_.detail_distance = 100 * world_->domain().spacing(0);
  if (!options_.clock) options_.clock = steady_seconds;
}

void Streamer::update(std::span<const Viewer> viewers, double budget_seconds) {
  last_time_ = options_.clock();
  deadline_ = last_time_ + budget_seconds;
  if (!std::ranges::equal(viewers, viewers_)) {
    viewers_.assign(viewers.begin(), viewers.end());
    is_dirty_ = true;
  }
  phase_ = Phase::receiving;
  received_ = dropped_ = 0;
  longest_step_ = 0;
}

void Streamer::set_world(World world) {
  edited_ = std::move(world);
  is_dirty_ = true;
}

void Streamer::set_world(World world, const Ball& change) {
  changes_.push_back(change);
  set_world(std::move(world));
}

void Streamer::set_detail_distance(double distance) {
  if (std::exchange(options_.detail_distance, distance) != distance) is_dirty_ = true;
}

std::optional<StreamEvent> Streamer::next() {
  while (phase_ == Phase::receiving && !cache_.has_events()) {
    if (has_time(received_, plan_seconds_) && receive()) break;
    const bool was_dirty = is_dirty_;
    if (is_dirty_) plan();
    // Without workers nothing is made between frames, so what the new plan requested is begun at once.
    if (queue_.has_workers() || !was_dirty || !has_time(received_, plan_seconds_)) phase_ = Phase::dropping;
  }
  // A frame drops at least as many chunks as it received, even over budget, so that evicted chunks cannot pile up.
  if (phase_ == Phase::dropping && !cache_.has_events()) {
    const bool is_owed = dropped_ <= received_;
    ++dropped_;
    const bool may_drop = is_owed || has_time(dropped_, 0);
    if (!may_drop || !cache_.drop_one()) phase_ = Phase::over;
  }
  return cache_.take_event();
}

bool Streamer::has_time(std::size_t done, double reserve) {
  const double now = options_.clock();
  longest_step_ = std::max(longest_step_, now - std::exchange(last_time_, now));
  return done == 0 || now + longest_step_ + reserve <= deadline_;
}

bool Streamer::receive() {
  // `take` may rethrow a worker's exception. The flag then stays set, so that the next plan requests that chunk again.
  const bool was_dirty = std::exchange(is_dirty_, true);
  std::optional<MadeChunk> made = queue_.take();
  is_dirty_ = was_dirty || made;
  if (!made) return false;
  cache_.add(std::move(*made));
  ++received_;
  return true;
}

DVec3 Streamer::look_ahead_of(const Viewer& viewer) const {
  const DVec3 way = viewer.velocity * options_.look_ahead;
  return length(way) > viewer.radius ? unit(way) * viewer.radius : way;
}

bool Streamer::need(const ChunkKey& key, const std::function<double()>& urgency) {
  const ChunkCache::Need found = cache_.need(key);
  if (found.must_make) requests_.emplace_back(urgency(), key);
  return found.can_show;
}

std::vector<ChunkKey> Streamer::roots_at(int level) const {
  const Domain& domain = world_->domain();
  std::vector<ChunkKey> roots;
  for (const Viewer& viewer : viewers_) {
    // While the roots for a much wider view are being made, the old ones reach no further than before.
    const double distance = std::min(viewer.radius, 2 * static_cast<double>(domain.cells()) * domain.spacing(level));
    const DVec3 way = look_ahead_of(viewer) * (distance / viewer.radius);
    for (const DVec3& place : {viewer.position, viewer.position + way}) {
      for (const ChunkKey& root : domain.cover(place, distance, level)) roots.push_back(root);
    }
  }
  std::ranges::sort(roots);
  roots.erase(std::unique(roots.begin(), roots.end()), roots.end());
  return roots;
}

std::vector<ChunkKey> Streamer::ready_roots() {
  const Domain& domain = world_->domain();
  const auto urgency_of = [&](const ChunkKey& root) {
    double nearest = 1e300;
    for (const Viewer& viewer : viewers_)
      nearest = std::min(nearest, length(domain.middle(root) - viewer.position - look_ahead_of(viewer)));
    // A missing root leaves a hole, since no coarser chunk can stand in for it. A negative urgency puts roots first.
    return -1 / (1 + nearest);
  };
  const auto is_missing = [&](const ChunkKey& root) { return !need(root, [&] { return urgency_of(root); }); };
  const auto ready_at = [&](int level, bool& is_whole) {
    std::vector<ChunkKey> roots = roots_at(level);
    is_whole = std::erase_if(roots, is_missing) == 0;
    return roots;
  };
  double radius = 0;
  for (const Viewer& viewer : viewers_) radius = std::max(radius, viewer.radius);
  const int wanted = domain.root_level(radius);
  bool is_whole = false;
  std::vector<ChunkKey> roots = ready_at(wanted, is_whole);
  if (!is_whole && root_level_.value_or(wanted) != wanted) {
    const auto is_ready = [&](const ChunkKey& root) { return cache_.can_show(root); };
    if (std::ranges::any_of(roots_at(*root_level_), is_ready)) return ready_at(*root_level_, is_whole);
  }
  root_level_ = wanted;
  return roots;
}

bool Streamer::wants_split(const ChunkKey& key) {
  const Box& box = cache_.box(key);
  const double near = std::ldexp(*options_.detail_distance, key.level - 1) * (cache_.was_split(key) ? hysteresis : 1);
  return std::ranges::any_of(viewers_, [&](const Viewer& viewer) {
    return viewer.distance_to(box, look_ahead_of(viewer)) < near && viewer.sees(box, look_ahead_of(viewer));
  });
}

bool Streamer::can_split(const ChunkKey& key) {
  const auto urgency = [&] {
    const Box& box = cache_.box(key);
    double least = 1e300;
    for (const Viewer& viewer : viewers_) {
      const double distance = box.distance_to(viewer.position + look_ahead_of(viewer) / 2.0);
      least = std::min(least, viewer.sees(box) ? distance : 2 * distance + box.half.x);
    }
    return least;
  };
  bool is_ready = true;
  for (const ChunkKey& child : world_->domain().children(key))
    is_ready = (!world_->domain().has(child) || need(child, urgency)) && is_ready;
  return is_ready;
}

void Streamer::adopt_edits() {
  if (!cache_.try_swap() || !edited_) return;
  const auto edited = std::make_shared<const World>(*std::exchange(edited_, std::nullopt));
  std::vector<Ball> changes = changes_.empty() ? edited->changes_from(*world_) : std::exchange(changes_, {});
  world_ = edited;
  if (changes.empty()) return;
  cache_.invalidate([changes = std::move(changes), &domain = world_->domain()](const ChunkKey& key) {
    return std::ranges::any_of(changes, [&](const Ball& ball) { return domain.is_touched(key, ball); });
  });
}

void Streamer::plan() {
  const double start = options_.clock();
  adopt_edits();
  cache_.begin_plan();
  requests_.clear();
  const Quadtree tree(
      world_->domain(), ready_roots(), [this](const ChunkKey& key) { return wants_split(key); },
      [this](const ChunkKey& key) { return can_split(key); });
  std::vector<ChosenChunk> shown;
  for (const ChunkKey& key : tree.nodes()) {
    const auto sees = [&](const Viewer& viewer) { return viewer.sees(cache_.box(key)); };
    if (tree.is_split(key)) {
      cache_.mark_split(key);
    } else if (std::ranges::any_of(viewers_, sees)) {
      shown.push_back({key, tree.coarse_sides(key)});
    }
  }
  cache_.end_plan(shown, options_.cache_bytes);

  std::ranges::sort(requests_);
  std::vector<ChunkKey> keys(requests_.size());
  std::ranges::transform(requests_, keys.begin(), [](const auto& order) { return order.second; });
  pending_ = keys.size();
  queue_.schedule(world_, keys);
  // An edit whose chunks are all made, or are no longer needed, swaps in with the next plan.
  is_dirty_ = cache_.can_swap() || (edited_ && !cache_.is_swapping());
  ++plans_;
  last_time_ = options_.clock();
  plan_seconds_ = last_time_ - start;
}

StreamStats Streamer::stats() const {
  StreamStats stats{.pending = pending_,
                    .made = cache_.added(),
                    .cancelled = queue_.cancelled(),
                    .plans = plans_,
                    .busy_seconds = queue_.busy_seconds()};
  const ChunkCache::Usage usage = cache_.usage();
  stats.shown = usage.shown;
  stats.ready = usage.ready;
  stats.bytes = usage.bytes;
  stats.cache_bytes = usage.cache_bytes;
  return stats;
}

}  // namespace knoll
