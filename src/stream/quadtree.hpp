#pragma once

#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/hash.hpp"
#include "world/domain/domain.hpp"

namespace knoll {

struct KeyHash {
  std::size_t operator()(const ChunkKey& key) const {
    return static_cast<std::size_t>(Random{}.with(key.x * 64 + key.level).with(key.z * 128 + key.y).bits);
  }
};

template <class T>
using ByKey = std::unordered_map<ChunkKey, T, KeyHash>;

struct ChosenChunk {
  ChunkKey key;
  CoarseSides coarse_sides = 0;
};

/// A restricted quadtree of chunks: neighbouring leaves are at most one level apart. All roots have the same level. In
/// a volume it is an octree.
class Quadtree {
 public:
  using Test = std::function<bool(const ChunkKey&)>;

  /// Splits each chunk for which `wants` is true, along with any neighbours that must split to keep the tree
  /// restricted. The test is called at most once for a chunk, and never at level 0.
  Quadtree(const Domain& domain, std::span<const ChunkKey> roots, const Test& wants);

  /// All nodes, each after its parent.
  [[nodiscard]] const std::vector<ChunkKey>& nodes() const { return order_; }
  [[nodiscard]] bool is_split(const ChunkKey& key) const { return states_.at(key) == State::split; }
  [[nodiscard]] CoarseSides coarse_sides(const ChunkKey& leaf) const;

 private:
  enum class State : std::uint8_t { leaf, split };

  void split(const ChunkKey& key);
  /// Splits ancestors until `key` is in the tree, unless no root covers it.
  void ensure_node(const ChunkKey& key);

  const Domain* domain_;
  int top_level_;
  ByKey<State> states_;
  std::vector<ChunkKey> order_;
};

}  // namespace knoll
