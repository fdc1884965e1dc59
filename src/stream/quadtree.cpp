#include "stream/quadtree.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace knoll {

Quadtree::Quadtree(const Domain& domain, std::span<const ChunkKey> roots, const Test& wants)
    : domain_(&domain), top_level_(roots.empty() ? 0 : roots[0].level), order_(roots.begin(), roots.end()) {
  KNOLL_ASSERT(std::ranges::all_of(roots, [&](const ChunkKey& root) { return root.level == top_level_; }));
  states_.reserve(512);
  for (const ChunkKey& root : roots) states_[root] = State::leaf;
  // The list grows as it is read.
  for (std::size_t next = 0; next < order_.size();) {
    const ChunkKey key = order_[next++];
    if (key.level > 0 && states_[key] == State::leaf && wants(key)) split(key);
  }
}

void Quadtree::split(const ChunkKey& key) {
  KNOLL_ASSERT(key.level > 0);
  if (is_split(key)) return;
  for (const Side side : domain_->sides()) ensure_node(domain_->neighbour(key, side));
  states_[key] = State::split;
  for (const ChunkKey& child : domain_->children(key)) {
    if (!domain_->has(child)) continue;
    states_[child] = State::leaf;
    order_.push_back(child);
  }
}

void Quadtree::ensure_node(const ChunkKey& key) {
  if (key.level >= top_level_ || states_.contains(key) || !domain_->has(key)) return;
  const ChunkKey parent = domain_->parent(key);
  ensure_node(parent);
  if (states_.contains(parent)) split(parent);
}

CoarseSides Quadtree::coarse_sides(const ChunkKey& leaf) const {
  KNOLL_ASSERT(!is_split(leaf));
  CoarseSides coarse = 0;
  for (const Side side : domain_->sides()) {
    const ChunkKey next = domain_->neighbour(leaf, side);
    if (domain_->has(next) && !states_.contains(next) && states_.contains(domain_->parent(next)))
      coarse |= 1U << static_cast<unsigned>(side);
  }
  return coarse;
}

}  // namespace knoll
