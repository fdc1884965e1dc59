#include "stream/key_index.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <vector>

#include "base/limits.hpp"

namespace knoll {
namespace {

/// Returns a quick test that passes every change that touches a chunk or any chunk within it.
auto may_touch(const Domain& domain, const ChunkKey& key) {
  const double side = static_cast<double>(domain.cells()) * domain.spacing(key.level);
  return [middle = domain.middle(key), side](const Ball& change) {
    // In a volume a ball stands for the cube around it, whose corners are 1.74 radii out.
    const double reach = side + 1.74 * change.radius;
    return dot(change.centre - middle, change.centre - middle) <= reach * reach;
  };
}

}  // namespace

KeyIndex::KeyIndex(const Domain& domain, double margin)
    : top_level_(domain.root_level(limits::coordinate)), margin_(margin) {}

bool KeyIndex::touches(const Domain& domain, const ChunkKey& key, const Ball& change) const {
  return domain.is_touched(key, {change.centre, change.radius + margin_ * domain.spacing(key.level)});
}

KeyIndex::Node& KeyIndex::ensure(const Domain& domain, const ChunkKey& key) {
  if (const auto found = nodes_.find(key); found != nodes_.end()) return found->second;
  if (key.level >= top_level_) {
    tops_.insert(key);
    return nodes_[key];
  }
  Node& parent = ensure(domain, domain.parent(key));
  Node& made = nodes_[key];
  ++parent.children;
  return made;
}

void KeyIndex::insert(const Domain& domain, const ChunkKey& key) { ensure(domain, key).is_member = true; }

void KeyIndex::erase(const Domain& domain, const ChunkKey& key) {
  auto node = nodes_.find(key);
  node->second.is_member = false;
  while (!node->second.is_member && node->second.children == 0) {
    const ChunkKey gone = node->first;
    nodes_.erase(node);
    if (gone.level >= top_level_) {
      tops_.erase(gone);
      return;
    }
    node = nodes_.find(domain.parent(gone));
    --node->second.children;
  }
}

void KeyIndex::for_each_touched(const Domain& domain, std::span<const Ball> changes, const Visit& visit) const {
  if (changes.empty()) return;
  for (const ChunkKey& top : tops_) search(domain, top, changes, visit);
}

void KeyIndex::search(const Domain& domain, const ChunkKey& key, std::span<const Ball> changes,
                      const Visit& visit) const {
  const auto found = nodes_.find(key);
  if (found == nodes_.end()) return;
  const Node& node = found->second;
  // An endless plane has dozens of levels above its chunks. Filtering a long list at each of them would gain nothing.
  std::vector<Ball> near;
  if (node.is_member || node.children > 1) {
    std::ranges::copy_if(changes, std::back_inserter(near), may_touch(domain, key));
    if (near.empty()) return;
    changes = near;
  }
  if (node.is_member) {
    std::optional<Ball> all;
    for (const Ball& change : changes) {
      if (touches(domain, key, change)) all = ball_around(all.value_or(change), change);
    }
    if (all) visit(key, *all);
  }
  if (node.children == 0) return;
  for (const ChunkKey& child : domain.children(key)) search(domain, child, changes, visit);
}

bool KeyIndex::is_touched(const Domain& domain, const ChunkKey& key, std::span<const Ball> changes) const {
  return std::ranges::any_of(changes, [&, is_near = may_touch(domain, key)](const Ball& change) {
    return is_near(change) && touches(domain, key, change);
  });
}

}  // namespace knoll
