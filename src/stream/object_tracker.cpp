#include "stream/object_tracker.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/assert.hpp"

namespace knoll {
namespace {

/// Tiles are at most 256 finest cells wide, and if they can be, narrow enough for about a thousand objects.
int tile_level(const World& world, std::size_t rule) {
  const Domain& domain = world.domain();
  const double most_cells = std::min(256.0, 32 * world.rules()[rule].min_distance / domain.cell());
  const int top = domain.root_level(domain.coordinate_limit());
  int level = 0;
  while (level < top && static_cast<double>(domain.cells() << (level + 1)) <= most_cells) ++level;
  return level;
}

double tile_side(const Domain& domain, int level) {
  return static_cast<double>(domain.cells()) * domain.spacing(level);
}

/// The tiles of a level that may hold an object within `distance` of a point.
std::vector<ChunkKey> tiles_around(const World& world, const DVec3& point, double distance, int level) {
  const Domain& domain = world.domain();
  // Places under a planet's altitude 0 are nearer to each other than their feet are.
  const double lowest = std::min(0.0, domain.altitude(point) - distance);
  const Ball around{domain.anchor(point), distance / std::max(0.1, 1 + lowest * domain.curvature())};
  std::vector<ChunkKey> tiles;
  std::vector<ChunkKey> open = domain.cover(point, distance, std::max(level, domain.root_level(distance)));
  while (!open.empty()) {
    const ChunkKey key = open.back();
    open.pop_back();
    if (!domain.has(key) || !domain.is_touched(key, around)) continue;
    if (key.level == level) {
      tiles.push_back(key);
      continue;
    }
    const std::vector<ChunkKey> children = domain.children(key);
    open.insert(open.end(), children.begin(), children.end());
  }
  return tiles;
}

}  // namespace

double widest_watch(const World& world, std::size_t rule) {
  const Domain& domain = world.domain();
  return 16 * tile_side(domain, tile_level(world, rule));
}

// Memory may run out at any allocation, and the host may then try again. So a step leaves its list only once it is
// done, and each event is queued before the change that it reports is made.

ObjectTracker::Watch::Watch(const World& world, std::size_t index_of_rule)
    : rule(index_of_rule), level(tile_level(world, rule)), index(world.domain()) {}

void ObjectTracker::watch(std::size_t rule, double range) {
  KNOLL_ASSERT(rule < world_->rules().size() && range >= 0 && range <= widest_watch(*world_, rule));
  Watch& own = watches_.try_emplace(rule, *world_, rule).first->second;
  if (std::exchange(own.range, range) == range) return;
  for (Cover& cover : own.covers) cover.centre.reset();
  for (auto& [key, tile] : own.tiles) tile.due_at = 0;
  has_work_ = true;
}

void ObjectTracker::set_world(std::shared_ptr<const World> world, std::span<const Change> changes) {
  for (auto& [rule, own] : watches_) {
    for (const Change& change : changes) {
      own.index.for_each_touched(world->domain(), std::array<Ball, 1>{change},
                                 [&, &tiles = own.tiles](const ChunkKey& key, const Ball& /*ball*/) {
                                   const auto found = tiles.find(key);
                                   if (found == tiles.end()) return;
                                   Tile& tile = found->second;
                                   (change.effect == Effect::removes ? tile.has_removals : tile.needs_job) = true;
                                   has_work_ = true;
                                 });
    }
  }
  world_ = std::move(world);
}

void ObjectTracker::set_viewers(std::span<const Viewer> viewers) {
  may_begin_ = true;
  if (viewers.size() != viewers_.size()) {
    viewers_.resize(viewers.size());
    for (auto& [rule, own] : watches_) {
      for (auto& [key, tile] : own.tiles) tile.due_at = 0;
      has_work_ = true;
    }
  }
  double furthest = 0;
  for (std::size_t i = 0; i < viewers.size(); ++i)
    furthest = std::max(furthest, length(viewers[i].position - std::exchange(viewers_[i], viewers[i].position)));
  travel_ += furthest;
}

bool ObjectTracker::step() {
  if (stage_ == Stage::idle) {
    if (watches_.empty() || !may_begin_ || (!has_work_ && travel_ == travel_at_pass_)) return false;
    begin_pass();
  }
  if (!due_covers_.empty()) {
    update_cover(*due_covers_.back().first, due_covers_.back().second);
    due_covers_.pop_back();
    return true;
  }
  if (stage_ == Stage::covering) list_due_tiles();
  if (!due_tiles_.empty()) {
    visit(*due_tiles_.back().first, due_tiles_.back().second);
    due_tiles_.pop_back();
  }
  if (due_tiles_.empty()) stage_ = Stage::idle;
  return true;
}

double ObjectTracker::leeway(const Watch& watch) const { return tile_side(world_->domain(), watch.level) / 4; }

void ObjectTracker::begin_pass() {
  due_covers_.clear();
  for (auto& [rule, own] : watches_) {
    own.covers.resize(std::max(own.covers.size(), viewers_.size()));
    for (std::size_t i = 0; i < own.covers.size(); ++i) {
      const auto& [centre, keys] = own.covers[i];
      const bool is_wanted = i < viewers_.size() && own.range > 0;
      if (is_wanted ? !centre || length(*centre - viewers_[i]) > leeway(own) : centre || !keys.empty())
        due_covers_.emplace_back(&own, i);
    }
  }
  stage_ = Stage::covering;
  may_begin_ = has_work_ = false;
  travel_at_pass_ = travel_;
}

void ObjectTracker::update_cover(Watch& watch, std::size_t viewer) {
  const Domain& domain = world_->domain();
  Cover cover;
  if (viewer < viewers_.size() && watch.range > 0) {
    cover.centre = viewers_[viewer];
    // The second leeway gives a tile's job time to finish before its objects come in range.
    cover.keys = tiles_around(*world_, *cover.centre, watch.range + 2 * leeway(watch), watch.level);
  }
  for (const ChunkKey& key : cover.keys) {
    if (watch.tiles.contains(key)) continue;
    watch.index.insert(domain, key);
    watch.tiles[key].distance = length(domain.middle(key) - domain.anchor(*cover.centre));
  }
  for (const ChunkKey& key : cover.keys) ++watch.tiles.at(key).needs;
  for (const ChunkKey& key : watch.covers[viewer].keys) --watch.tiles.at(key).needs;
  watch.covers[viewer] = std::move(cover);
}

void ObjectTracker::list_due_tiles() {
  std::vector<std::pair<double, std::pair<Watch*, ChunkKey>>> due;
  for (auto& [rule, own] : watches_) {
    for (const auto& [key, tile] : own.tiles) {
      const bool is_waiting = tile.job && tile.job->state == ObjectJob::State::waiting;
      has_work_ = has_work_ || is_waiting;
      const bool is_unwanted = tile.needs == 0 && tile.inside == 0;
      if (is_unwanted || tile.has_removals || travel_ >= tile.due_at || (!is_waiting && (tile.job || tile.needs_job)))
        due.push_back({tile.needs == 0 ? -1 : tile.distance, {&own, key}});
    }
  }
  // Objects that have been left behind go first, so that a game can use their memory for the new ones.
  std::ranges::sort(due, std::greater(), [](const auto& entry) { return entry.first; });
  due_tiles_.resize(due.size());
  std::ranges::transform(due, due_tiles_.begin(), [](const auto& entry) { return entry.second; });
  stage_ = Stage::visiting;
}

void ObjectTracker::visit(Watch& watch, const ChunkKey& key) {
  Tile& tile = watch.tiles.at(key);
  if (tile.job && tile.job->state == ObjectJob::State::failed) {
    tile.job.reset();
    tile.needs_job = true;
  }
  // A job that an edit has overtaken is not cancelled, or a tile that is edited in every frame would never fill.
  if (tile.job && tile.job->state == ObjectJob::State::done) merge(watch, tile);
  if (tile.needs_job && !tile.job && (tile.needs > 0 || tile.inside > 0)) {
    auto job = std::make_shared<ObjectJob>(world_, watch.rule, world_->domain().cells_of(key));
    if (queue_->has_workers()) {
      queue_->post(job);
    } else {
      job->run(scratch_);
    }
    tile.job = std::move(job);
    tile.needs_job = false;
    if (!queue_->has_workers()) merge(watch, tile);
  }
  scan(watch, tile);
  if (tile.needs > 0 || tile.inside > 0) {
    has_work_ = has_work_ || tile.job != nullptr;
    return;
  }
  watch.index.erase(world_->domain(), key);
  watch.tiles.erase(key);
}

void ObjectTracker::merge(Watch& watch, Tile& tile) {
  const std::vector<Object>& found = tile.job->found;
  std::vector<Held> objects(found.size());
  std::ranges::transform(found, objects.begin(), [](const Object& object) { return Held{object}; });
  for (Held& held : tile.objects) {
    if (!held.is_inside) continue;
    const auto same = std::ranges::lower_bound(found, held.object.id, {}, &Object::id);
    if (same == found.end() || same->id != held.object.id) {
      leave(watch, tile, held, true);
      continue;
    }
    if (same->position != held.object.position || same->rotation != held.object.rotation)
      events_.push_back({ObjectEvent::Kind::moved, *same});
    held.object = *same;
    objects[static_cast<std::size_t>(same - found.begin())].is_inside = true;
  }
  tile.objects = std::move(objects);
  tile.ball = tile.job->ball;
  tile.job.reset();
}

void ObjectTracker::scan(Watch& watch, Tile& tile) {
  const double leaving = hysteresis * watch.range;
  // How far any viewer can move before an object crosses a threshold.
  double slack = 1e300;
  std::vector<DVec3> near;
  for (std::size_t i = 0; i < viewers_.size() && watch.range > 0 && !tile.objects.empty(); ++i) {
    const double apart = length(viewers_[i] - tile.ball.centre) - tile.ball.radius;
    if (apart <= leaving) {
      near.push_back(viewers_[i]);
    } else {
      slack = std::min(slack, apart - watch.range);
    }
  }
  const bool is_outdated = tile.needs_job || tile.job;
  for (Held& held : std::span(tile.objects).first(near.empty() && tile.inside == 0 ? 0 : tile.objects.size())) {
    const Object& object = held.object;
    double squared = 1e300;
    for (const DVec3& viewer : near)
      squared = std::min(squared, dot(viewer - object.position, viewer - object.position));
    const double distance = std::sqrt(squared);
    if (held.is_inside) {
      const bool is_gone = tile.has_removals && world_->is_removed(object);
      if (is_gone || distance > leaving) leave(watch, tile, held, is_gone);
    } else if (distance <= watch.range) {
      if (world_->is_removed(object) || (is_outdated && !world_->is_standing(object, scratch_))) continue;
      enter(watch, tile, held);
    }
    slack = std::min(slack, held.is_inside ? leaving - distance : distance - watch.range);
  }
  tile.has_removals = false;
  tile.due_at = travel_ + slack;
}

void ObjectTracker::enter(Watch& watch, Tile& tile, Held& held) {
  // After another edit log has been loaded, the same id may for a moment be in two tiles. It has to leave one first.
  if (watch.entered.contains(held.object.id)) {
    has_work_ = true;
    return;
  }
  events_.push_back({ObjectEvent::Kind::entered, held.object});
  held.is_inside = true;
  ++tile.inside;
  watch.entered.insert(held.object.id);
}

void ObjectTracker::leave(Watch& watch, Tile& tile, Held& held, bool is_gone) {
  events_.push_back({ObjectEvent::Kind::left, held.object, is_gone});
  held.is_inside = false;
  --tile.inside;
  watch.entered.erase(held.object.id);
}

std::optional<ObjectEvent> ObjectTracker::take_event() {
  if (events_.empty()) return {};
  const ObjectEvent event = events_.front();
  events_.pop_front();
  return event;
}

bool ObjectTracker::is_settled() const {
  // A pass for many viewers takes several frames, so they are always a little further on than it knows.
  return watches_.empty() || (stage_ == Stage::idle && !has_work_ && events_.empty() &&
                              travel_ - travel_at_pass_ <= 4 * world_->domain().spacing(0));
}

bool ObjectTracker::has_objects() const {
  return !events_.empty() || std::ranges::any_of(watches_, [](const auto& own) { return !own.second.entered.empty(); });
}

}  // namespace knoll
