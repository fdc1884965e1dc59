#pragma once

#include <functional>
#include <set>
#include <span>

#include "stream/quadtree.hpp"

namespace knoll {

/// A set of chunk keys, in which the chunks that an edit touches are found without looking at the others. It holds all
/// the ancestors of each key too, and a search descends through them.
class KeyIndex {
 public:
  /// With a `margin`, a change touches a chunk from so many of that chunk's cells further away.
  explicit KeyIndex(const Domain& domain, double margin = 0);

  void insert(const Domain& domain, const ChunkKey& key);
  void erase(const Domain& domain, const ChunkKey& key);

  /// Gets a key, and a ball around all the changes that touch it.
  using Visit = std::function<void(const ChunkKey&, const Ball&)>;
  /// Calls `visit` once for each key that any of the changes touches. `visit` must not change the index.
  void for_each_touched(const Domain& domain, std::span<const Ball> changes, const Visit& visit) const;
  /// Whether any of the changes touches a chunk, which need not be in the set.
  [[nodiscard]] bool is_touched(const Domain& domain, const ChunkKey& key, std::span<const Ball> changes) const;

 private:
  struct Node {
    bool is_member = false;
    int children = 0;
  };

  [[nodiscard]] bool touches(const Domain& domain, const ChunkKey& key, const Ball& change) const;
  Node& ensure(const Domain& domain, const ChunkKey& key);
  void search(const Domain& domain, const ChunkKey& key, std::span<const Ball> changes, const Visit& visit) const;

  int top_level_;
  double margin_;
  ByKey<Node> nodes_;
  std::set<ChunkKey> tops_;
};

}  // namespace knoll
