#pragma once

#include <algorithm>
#include <bit>
#include <memory>
#include <span>
#include <vector>

#include "base/vector.hpp"

namespace knoll {

/// A spatial index of items with bounding spheres. Copies of an index share memory.
///
/// The index is a list of immutable bounding volume hierarchies. Adding an item merges trees of equal rank, in the way
/// that a counter carries (Bentley and Saxe's logarithmic method).
template <class Item>
class BallIndex {
 public:
  struct Entry {
    Item item;
    Ball ball;
    std::size_t number;  ///< How many items were added before it.
  };

  /// How many items have ever been added.
  [[nodiscard]] std::size_t size() const { return size_; }

  void add(Item item, const Ball& ball) {
    add(std::move(item), ball, [](const Item& /*item*/) { return false; });
  }

  /// Items for which `is_dead` holds are dropped from the trees that are merged. Until then `find` still gives them.
  template <class IsDead>
  void add(Item item, const Ball& ball, const IsDead& is_dead) {
    Tree merged{{{std::move(item), ball, size_++}}, {}};
    for (std::size_t count = size_; count % base == 0; count /= base) {
      for (std::size_t i = 1; i < base; ++i, trees_.pop_back()) {
        std::ranges::copy_if(trees_.back()->entries, std::back_inserter(merged.entries),
                             [&](const Entry& entry) { return !is_dead(entry.item); });
      }
    }
    merged.bounds.resize(2 * std::bit_ceil(merged.entries.size()));
    merged.build(1, merged.entries);
    trees_.push_back(std::make_shared<const Tree>(std::move(merged)));
  }

  /// Fills `found` with the entries whose balls touch `ball`, in the order in which they were added.
  void find(const Ball& ball, std::vector<const Entry*>& found) const {
    found.clear();
    for (const auto& tree : trees_) tree->find(1, tree->entries, ball, found);
    std::ranges::sort(found, {}, &Entry::number);
  }

  /// Whether `find` would give any entry.
  [[nodiscard]] bool touches(const Ball& ball) const {
    return std::ranges::any_of(trees_, [&](const auto& tree) { return tree->touches(1, tree->entries.size(), ball); });
  }

 private:
  /// The counter's base. A larger one rebuilds each entry less often, and leaves more trees to search.
  static constexpr std::size_t base = 8;

  /// Node n has the children 2n and 2n + 1, which each hold half of its entries.
  struct Tree {
    std::vector<Entry> entries;
    std::vector<Ball> bounds;

    /// Computes the bounds of `node`, splitting its entries at the median of the axis along which they spread most.
    void build(std::size_t node, std::span<Entry> own) {
      if (own.size() == 1) {
        bounds[node] = own[0].ball;
        return;
      }
      DVec3 low = own[0].ball.centre;
      DVec3 high = low;
      for (const Entry& entry : own) {
        for (int axis = 0; axis < 3; ++axis) {
          low[axis] = std::min(low[axis], entry.ball.centre[axis]);
          high[axis] = std::max(high[axis], entry.ball.centre[axis]);
        }
      }
      const int widest = std::ranges::max({0, 1, 2}, {}, [&](int axis) { return high[axis] - low[axis]; });
      const std::size_t half = own.size() / 2;
      std::ranges::nth_element(own, own.begin() + static_cast<std::ptrdiff_t>(half), {},
                               [widest](const Entry& entry) { return entry.ball.centre[widest]; });
      build(2 * node, own.first(half));
      build(2 * node + 1, own.subspan(half));
      bounds[node] = ball_around(bounds[2 * node], bounds[2 * node + 1]);
      // Rounding must not leave any of a child outside.
      bounds[node].radius += 1e-12 * (bounds[node].radius + length(bounds[node].centre));
    }

    [[nodiscard]] bool touches(std::size_t node, std::size_t count, const Ball& ball) const {
      return bounds[node].touches(ball) &&
             (count == 1 || touches(2 * node, count / 2, ball) || touches(2 * node + 1, count - count / 2, ball));
    }

    void find(std::size_t node, std::span<const Entry> own, const Ball& ball, std::vector<const Entry*>& found) const {
      if (!bounds[node].touches(ball)) return;
      if (own.size() == 1) return found.push_back(own.data());
      find(2 * node, own.first(own.size() / 2), ball, found);
      find(2 * node + 1, own.subspan(own.size() / 2), ball, found);
    }
  };

  std::vector<std::shared_ptr<const Tree>> trees_;  ///< From the highest rank to the lowest.
  std::size_t size_ = 0;
};

}  // namespace knoll
