#include "stream/chunk_tree.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/assert.hpp"

namespace knoll {
namespace {

/// A chunk that is wanted split stays so up to this multiple of the distance at which that began, so that a viewer on
/// the threshold does not make it flicker.
constexpr double hysteresis = 1.1;

bool is_nearer(const DVec3& one, const DVec3& other, double distance) {
  return dot(one - other, one - other) <= distance * distance;
}

std::size_t index_of_level(int level) { return static_cast<std::size_t>(level); }

}  // namespace

void ChunkTree::reset(int root_level) {
  for (std::vector<Node*>* list : {&roots_, &untested_, &moved_, &changed_}) list->clear();
  queued_.clear();
  nodes_.clear();
  changes_.clear();
  root_level_ = root_level;
  queued_.resize(index_of_level(root_level) + 1);
  near_.resize(queued_.size());
  cache_->forget_needs(changes_);
}

void ChunkTree::set_roots(const std::vector<ChunkKey>& keys) {
  if (std::ranges::equal(roots_, keys, {}, &Node::key)) return;
  for (Node* root : std::exchange(roots_, {})) {
    root->is_root = false;
    enqueue(*root);
  }
  for (const ChunkKey& key : keys) {
    KNOLL_ASSERT(key.level == root_level_);
    Node& root = *roots_.emplace_back(&node_at(key));
    root.is_root = true;
    read_box(root);
    KNOLL_ASSERT(root.is_ready);
    enqueue(root);
  }
}

void ChunkTree::set_viewers(std::span<const Viewer> viewers, double look_ahead, double detail_distance) {
  all_sights_.clear();
  sights_.clear();
  for (const Viewer& viewer : viewers) {
    const DVec3 way = viewer.way(look_ahead);
    sights_.push_back({viewer, way, length(way)});
  }
  for (const Sight& sight : sights_) all_sights_.push_back(&sight);
  split_distances_.clear();
  sides_.clear();
  const Domain& domain = cache_->domain();
  for (int level = 0; level <= root_level_; ++level) {
    split_distances_.push_back(std::ldexp(detail_distance, level - 1));
    sides_.push_back(static_cast<double>(domain.cells()) * domain.spacing(level));
  }
}

void ChunkTree::note_chunk(const ChunkKey& key) {
  Node* const node = find(key);
  if (node == nullptr || (node->parent != nullptr ? node->parent->children.empty() : !node->is_root)) return;
  read_box(*node);
  if (node->is_placed) untested_.push_back(node);
  if (node->parent != nullptr) enqueue(*node->parent);
}

ChunkTree::Node& ChunkTree::node_at(const ChunkKey& key) {
  const auto [found, is_new] = nodes_.try_emplace(key);
  Node& node = found->second;
  if (!is_new) return node;
  node.key = key;
  node.level = key.level;
  node.parent = key.level < root_level_ ? &node_at(cache_->domain().parent(key)) : nullptr;
  node.top = node.parent != nullptr ? node.parent->top : &node;
  mark_changed(node);
  return node;
}

ChunkTree::Node* ChunkTree::find(const ChunkKey& key) {
  const auto found = nodes_.find(key);
  return found != nodes_.end() ? &found->second : nullptr;
}

void ChunkTree::read_box(Node& node) {
  const Box* const box = cache_->box(node.key);
  node.is_ready = box != nullptr;
  if (box == nullptr) return;
  node.box = *box;
  node.ball = {box->centre, 1.001 * length(box->half)};
}

void ChunkTree::enqueue(Node& node) {
  if (!std::exchange(node.is_queued, true)) queued_[index_of_level(node.level)].push_back(&node);
}

void ChunkTree::enqueue_dependents_under(const Node& node) {
  for (Node* dependent : node.dependents) {
    enqueue(*dependent);
    if (dependent->parent == &node) enqueue_dependents_under(*dependent);
  }
}

void ChunkTree::mark_changed(Node& node) {
  if (!std::exchange(node.is_changed, true)) changed_.push_back(&node);
}

void ChunkTree::test(Node& node, Sights sights) {
  const double near = split_distances_[index_of_level(node.level)] * (node.is_wanted ? hysteresis : 1);
  const auto& [centre, radius] = node.ball;
  // The tests against the ball are much cheaper than those against the box, and decide most cases.
  const bool is_seen = std::ranges::any_of(sights, [&](const Sight* sight) {
    const Viewer& viewer = sight->viewer;
    if (!viewer.frustum && is_nearer(viewer.position, centre, viewer.radius)) return true;
    return is_nearer(viewer.position, centre, viewer.radius + radius) && viewer.sees(node.box);
  });
  const bool is_wanted =
      node.level > 0 && std::ranges::any_of(sights, [&](const Sight* sight) {
        const auto& [viewer, way, travel] = *sight;
        if (!viewer.frustum && near > 0 && is_nearer(viewer.position, centre, 0.999 * std::min(near, viewer.radius)))
          return true;
        return is_nearer(viewer.position, centre, near + radius + travel) && viewer.distance_to(node.box, way) < near &&
               viewer.sees(node.box, way);
      });
  steps_ += std::max<std::size_t>(sights.size(), 1);
  if (std::exchange(node.is_seen, is_seen) != is_seen) mark_changed(node);
  if (std::exchange(node.is_wanted, is_wanted) != is_wanted) enqueue(node);
}

bool ChunkTree::sweep_under(Node& node, Sights sights, const std::function<bool()>& has_time) {
  constexpr std::size_t nodes_between_checks = 128;
  if (node.swept_in == sweep_) return true;
  // A small tree is swept whole in every frame, so that turning one's head never shows a hole.
  if (++swept_ % nodes_between_checks == 0 && is_large() && !has_time()) return false;
  if (node.is_split) {
    // In a volume a finer chunk may have ground anywhere in the cube, even far from this one's.
    const double reach = node.ball.radius + 2 * sides_[index_of_level(node.level)];
    std::vector<const Sight*>& near = near_[index_of_level(node.level)];
    near.clear();
    for (const Sight* sight : sights) {
      if (is_nearer(sight->viewer.position, node.ball.centre, sight->viewer.radius + sight->travel + reach))
        near.push_back(sight);
    }
    steps_ += sights.size();
    sights = near;
    for (Node* child : node.children) {
      if (!sweep_under(*child, sights, has_time)) return false;
    }
  }
  test(node, sights);
  node.swept_in = sweep_;
  return true;
}

bool ChunkTree::sweep(const std::function<bool()>& has_time) {
  swept_ = 0;
  for (Node* root : roots_) {
    if (root->is_placed && !sweep_under(*root, all_sights_, has_time)) return false;
  }
  ++sweep_;
  return true;
}

void ChunkTree::set_dependent(Node& support, Node& dependent, bool is_so) {
  if (is_so) {
    support.dependents.push_back(&dependent);
  } else {
    std::erase(support.dependents, &dependent);
  }
  enqueue(support);
}

void ChunkTree::open(Node& node) {
  const Domain& domain = cache_->domain();
  for (const ChunkKey& key : domain.children(node.key)) {
    if (!domain.has(key)) continue;
    cache_->need(key);
    read_box(*node.children.emplace_back(&node_at(key)));
  }
  KNOLL_ASSERT(!node.children.empty());
  if (node.parent == nullptr) return;
  for (const Side side : domain.sides()) {
    const ChunkKey next = domain.neighbour(node.key, side);
    if (!domain.has(next)) continue;
    Node& support = node_at(domain.parent(next));
    if (&support != node.parent && std::ranges::count(node.supports, &support) == 0)
      set_dependent(*node.supports.emplace_back(&support), node, true);
  }
}

void ChunkTree::close(Node& node) {
  for (Node* child : std::exchange(node.children, {})) {
    cache_->release(child->key);
    child->is_ready = false;
    enqueue(*child);
  }
  for (Node* support : std::exchange(node.supports, {})) set_dependent(*support, node, false);
}

void ChunkTree::update(Node& node) {
  ++steps_;
  mark_changed(node);
  const bool is_placed = node.parent != nullptr ? node.parent->is_split : node.is_root;
  if (std::exchange(node.is_placed, is_placed) != is_placed) {
    node.is_wanted = false;
    moved_.push_back(&node);
    if (is_placed) untested_.push_back(&node);
    if (node.parent == nullptr) enqueue_dependents_under(node);
  }
  const bool is_demanded = node.is_wanted || !node.dependents.empty();
  if (std::exchange(node.is_demanded, is_demanded) != is_demanded && node.parent != nullptr)
    set_dependent(*node.parent, node, is_demanded);

  const bool is_open = is_placed && is_demanded;
  if (is_open && node.children.empty()) open(node);
  if (!is_open) close(node);
  // Where there is no root there is no ground to meet.
  const auto is_met = [](const Node* support) { return support->is_split || !support->top->is_placed; };
  const bool is_split =
      is_open && std::ranges::all_of(node.children, &Node::is_ready) && std::ranges::all_of(node.supports, is_met);
  if (std::exchange(node.is_split, is_split) == is_split) return;
  for (Node* child : node.children) enqueue(*child);
  for (Node* dependent : node.dependents) enqueue(*dependent);
}

ShownChanges ChunkTree::settle() {
  for (;;) {
    // Coarse nodes go first. A fine one would otherwise merge for want of a support that is about to split.
    const auto coarsest =
        std::find_if(queued_.rbegin(), queued_.rend(), [](const std::vector<Node*>& some) { return !some.empty(); });
    if (coarsest != queued_.rend()) {
      Node& node = *coarsest->back();
      coarsest->pop_back();
      node.is_queued = false;
      update(node);
      continue;
    }
    if (untested_.empty()) break;
    for (Node* node : untested_) {
      if (node->is_placed) test(*node, all_sights_);
    }
    untested_.clear();
  }
  collect_changes();
  return std::exchange(changes_, {});
}

CoarseSides ChunkTree::coarse_sides(const Node& leaf) {
  if (leaf.parent == nullptr) return 0;
  const Domain& domain = cache_->domain();
  CoarseSides coarse = 0;
  for (const Side side : domain.sides()) {
    const ChunkKey next = domain.neighbour(leaf.key, side);
    const Node* const parent = domain.has(next) ? find(domain.parent(next)) : nullptr;
    if (parent != nullptr && parent->is_placed && !parent->is_split) coarse |= 1U << static_cast<unsigned>(side);
  }
  return coarse;
}

void ChunkTree::mark_seams_around(const Node& node) {
  const Domain& domain = cache_->domain();
  for (const Side side : domain.sides()) {
    const ChunkKey key = domain.neighbour(node.key, side);
    Node* const next = domain.has(key) ? find(key) : nullptr;
    if (next == nullptr) continue;
    mark_changed(*next);
    for (Node* child : next->children) mark_changed(*child);
  }
}

void ChunkTree::collect_changes() {
  for (const Node* node : moved_) mark_seams_around(*node);
  moved_.clear();
  for (Node* node : changed_) {
    node->is_changed = false;
    const bool is_shown = node->is_placed && !node->is_split && node->is_seen;
    const std::optional<CoarseSides> shown = is_shown ? std::optional(coarse_sides(*node)) : std::nullopt;
    if (std::exchange(node->shown, shown) != shown) changes_[node->key] = shown;
  }
  // A node's parent may be erased here too, so all are judged before any is erased.
  std::erase_if(changed_, [](const Node* node) {
    return node->is_root || node->is_demanded || (node->parent != nullptr && !node->parent->children.empty());
  });
  for (const Node* node : changed_) nodes_.erase(ChunkKey(node->key));
  changed_.clear();
}

std::optional<double> ChunkTree::urgency_of(const ChunkKey& key) {
  Node* const parent = key.level < root_level_ ? find(cache_->domain().parent(key)) : nullptr;
  if (parent == nullptr || parent->children.empty()) return {};
  if (std::exchange(parent->urgency_in, sweep_) == sweep_) return parent->urgency;
  const Box& box = parent->box;
  double least = 1e300;
  for (const auto& [viewer, way, travel] : sights_) {
    const DVec3 soon = viewer.position + way / 2.0;
    if (!is_nearer(soon, box.centre, std::min(least, 1e100) + parent->ball.radius)) continue;
    const double distance = box.distance_to(soon);
    least = std::min(least, viewer.sees(box) ? distance : 2 * distance + box.half.x);
  }
  return parent->urgency = least;
}

}  // namespace knoll
