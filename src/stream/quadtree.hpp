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

/// Chunks split from some roots of one level, so that neighbouring leaves are at most one level apart. In a volume it
/// is an octree.
class Quadtree {
 public:
  using Test = std::function<bool(const ChunkKey&)>;

  /// A chunk that `wants` it is split, along with the neighbours that must be, if all of them `can` be. Each test is
  /// asked at most once about a chunk, and never about one of level 0.
  Quadtree(const Domain& domain, std::span<const ChunkKey> roots, const Test& wants, const Test& can);

  /// Each comes after its parent.
  [[nodiscard]] const std::vector<ChunkKey>& nodes() const { return order_; }
  [[nodiscard]] bool is_split(const ChunkKey& key) const { return states_.at(key) == State::split; }
  [[nodiscard]] CoarseSides coarse_sides(const ChunkKey& leaf) const;

 private:
  enum class State : std::uint8_t { leaf, refused, split };

  bool split(const ChunkKey& key, const Test& can);
  /// False if it is missing and cannot be had yet. One that no root covers counts as there.
  bool provide(const ChunkKey& key, const Test& can);

  const Domain* domain_;
  int top_level_;
  ByKey<State> states_;
  std::vector<ChunkKey> order_;
};

}  // namespace knoll
