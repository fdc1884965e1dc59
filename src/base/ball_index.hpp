#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "base/vector.hpp"

namespace knoll {

/// A spatial index of items with bounding spheres. Items are only ever added, and copies of an index share memory.
///
/// The index is a list of immutable bounding volume hierarchies whose sizes are distinct powers of two. Adding an item
/// merges trees of equal size, in the way that a binary counter carries (Bentley and Saxe's logarithmic method).
template <class Item>
class BallIndex {
 public:
  struct Entry {
    Item item;
    Ball ball;
    std::size_t number;  ///< How many items were added before it.
  };

  [[nodiscard]] std::size_t size() const { return size_; }

  void add(Item item, const Ball& ball) {
    Tree merged{{{std::move(item), ball, size_++}}, {}};
    for (; !trees_.empty() && trees_.back()->entries.size() == merged.entries.size(); trees_.pop_back())
      merged.entries.insert(merged.entries.end(), trees_.back()->entries.begin(), trees_.back()->entries.end());
    merged.bounds.resize(2 * merged.entries.size());
    merged.build(1, merged.entries);
    trees_.push_back(std::make_shared<const Tree>(std::move(merged)));
  }

  /// Fills `found` with the entries whose balls touch `ball`, in the order in which they were added.
  void find(const Ball& ball, std::vector<const Entry*>& found) const {
    found.clear();
    for (const auto& tree : trees_) tree->find(1, ball, found);
    std::ranges::sort(found, {}, &Entry::number);
  }

 private:
  /// A complete binary tree: node n has the children 2n and 2n + 1, and the leaves are the entries.
  struct Tree {
    std::vector<Entry> entries;
    std::vector<Ball> bounds;

    /// Computes the bounds of `node`, splitting its entries at the median of the axis along which they spread most.
    void build(std::size_t node, std::span<Entry> own) {
      if (own.size() == 1) {
        bounds[node] = own[0].ball;
        return;
      }
      int widest = 0;
      DVec3 spread(0);
      for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::ranges::minmax_element(own, {}, along(axis));
        spread[axis] = high->ball.centre[axis] - low->ball.centre[axis];
        if (spread[axis] > spread[widest]) widest = axis;
      }
      const std::size_t half = own.size() / 2;
      std::ranges::nth_element(own, own.begin() + static_cast<std::ptrdiff_t>(half), {}, along(widest));
      build(2 * node, own.first(half));
      build(2 * node + 1, own.last(half));
      bounds[node] = ball_around(bounds[2 * node], bounds[2 * node + 1]);
      // Rounding must not leave any of a child outside.
      bounds[node].radius += 1e-12 * (bounds[node].radius + length(bounds[node].centre));
    }

    void find(std::size_t node, const Ball& ball, std::vector<const Entry*>& found) const {
      if (!bounds[node].touches(ball)) return;
      if (node >= entries.size()) return found.push_back(&entries[node - entries.size()]);
      find(2 * node, ball, found);
      find(2 * node + 1, ball, found);
    }

    static auto along(int axis) {
      return [axis](const Entry& entry) { return entry.ball.centre[axis]; };
    }
  };

  std::vector<std::shared_ptr<const Tree>> trees_;  ///< From the largest to the smallest.
  std::size_t size_ = 0;
};

}  // namespace knoll
