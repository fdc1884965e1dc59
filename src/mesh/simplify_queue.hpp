#pragma once

#include <bit>
#include <optional>
#include <utility>

#include "mesh/simplify_parts.hpp"

namespace knoll {

/// A bucket queue of the triangles whose error is too large. The largest error comes first, to within an eighth of its
/// value, and within a bucket the newest entry comes first. This makes as few triangles as a strict order does, takes
/// constant time, and leaves no tie for a standard library to break in its own way. Small triangles are deferred until
/// their tile of the grid has its turn, so that the work stays in the CPU's cache.
class RefinementQueue {
 public:
  struct Need {
    std::uint32_t triangle;
    GridPoint sample;
  };

  RefinementQueue(std::size_t width, std::size_t rows)
      : tiles_across_((width - 2) / tile_cells + 1), waiting_(tiles_across_ * ((rows - 2) / tile_cells + 1)) {}

  /// Records a triangle's worst sample. Any earlier entry for the triangle becomes stale, and `pop` skips it.
  void set(std::uint32_t triangle, const GridTriangle& corners, const WorstSample& worst_sample) {
    if (triangle >= latest_.size()) latest_.resize(2 * std::size_t{triangle} + 2);
    latest_[triangle] = none;
    if (worst_sample.error < 0) return;
    latest_[triangle] = static_cast<std::uint32_t>(entries_.size());
    entries_.push_back(
        {{triangle, worst_sample.sample}, std::bit_cast<std::uint32_t>(worst_sample.error) >> 20U, none});
    const std::size_t tile = static_cast<std::size_t>(worst_sample.sample.row) / tile_cells * tiles_across_ +
                             static_cast<std::size_t>(worst_sample.sample.column) / tile_cells;
    const auto is_near = [&](GridPoint corner) {
      return std::abs(corner.column - worst_sample.sample.column) + std::abs(corner.row - worst_sample.sample.row) <
             small_cells;
    };
    if (tile > tile_ && std::ranges::all_of(corners, is_near)) {
      entries_.back().below = std::exchange(waiting_[tile], latest_[triangle]);
    } else {
      enter(latest_[triangle]);
    }
  }

  /// The next triangle to refine and the sample to insert. Empty when every triangle is within the error.
  std::optional<Need> pop() {
    while (true) {
      while (highest_ > 0 && tops_[highest_] == none) --highest_;
      if (const std::uint32_t top = tops_[highest_]; top != none) {
        tops_[highest_] = entries_[top].below;
        if (latest_[entries_[top].need.triangle] == top) return entries_[top].need;
      } else if (tile_ + 1 < waiting_.size()) {
        for (std::uint32_t entry = waiting_[++tile_]; entry != none;)
          enter(std::exchange(entry, entries_[entry].below));
      } else {
        return std::nullopt;
      }
    }
  }

 private:
  static constexpr std::size_t tile_cells = 128;
  static constexpr int small_cells = 64;
  static constexpr std::uint32_t none = 0;

  /// An item of a linked stack.
  struct Entry {
    Need need;
    std::uint32_t rank;  ///< The exponent of the error, and the three bits after it.
    std::uint32_t below;
  };

  void enter(std::uint32_t entry) {
    entries_[entry].below = std::exchange(tops_[entries_[entry].rank], entry);
    highest_ = std::max(highest_, entries_[entry].rank);
  }

  std::vector<Entry> entries_{Entry{}};  ///< Entry 0 is a dummy, so that 0 can mean `none`.
  std::vector<std::uint32_t> latest_;    ///< For each triangle, its entry.
  std::array<std::uint32_t, 2048> tops_{};
  std::uint32_t highest_ = 0;
  std::size_t tiles_across_;
  std::vector<std::uint32_t> waiting_;  ///< A stack for each tile.
  std::size_t tile_ = 0;
};

}  // namespace knoll
