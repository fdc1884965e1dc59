#pragma once

#include <bit>
#include <optional>
#include <utility>

#include "mesh/simplify_parts.hpp"

namespace knoll {

/// Triangles that are not good enough, worst first to within an eighth, and of those the latest. That makes as few
/// triangles as a strict order does, takes constant time, and leaves no tie for a library to break.
/// Small triangles wait for their tile's turn, so that the work stays in the cache.
class MisfitQueue {
 public:
  struct Need {
    std::uint32_t triangle;
    GridPoint sample;
  };

  MisfitQueue(std::size_t width, std::size_t rows)
      : tiles_across_((width - 2) / tile_cells + 1), waiting_(tiles_across_ * ((rows - 2) / tile_cells + 1)) {}

  /// Replaces what was said of the triangle before.
  void set(std::uint32_t triangle, const GridTriangle& corners, const Misfit& misfit) {
    if (triangle >= latest_.size()) latest_.resize(2 * std::size_t{triangle} + 2);
    latest_[triangle] = none;
    if (misfit.error < 0) return;
    latest_[triangle] = static_cast<std::uint32_t>(entries_.size());
    entries_.push_back({{triangle, misfit.sample}, std::bit_cast<std::uint32_t>(misfit.error) >> 20U, none});
    const std::size_t tile = static_cast<std::size_t>(misfit.sample.row) / tile_cells * tiles_across_ +
                             static_cast<std::size_t>(misfit.sample.column) / tile_cells;
    const auto is_near = [&](GridPoint corner) {
      return std::abs(corner.column - misfit.sample.column) + std::abs(corner.row - misfit.sample.row) < small_cells;
    };
    if (tile > tile_ && std::ranges::all_of(corners, is_near)) {
      entries_.back().below = std::exchange(waiting_[tile], latest_[triangle]);
    } else {
      enter(latest_[triangle]);
    }
  }

  /// Empty when all are good enough.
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

  std::vector<Entry> entries_{Entry{}};  ///< The first stands for none.
  std::vector<std::uint32_t> latest_;    ///< For each triangle, its entry.
  std::array<std::uint32_t, 2048> tops_{};
  std::uint32_t highest_ = 0;
  std::size_t tiles_across_;
  std::vector<std::uint32_t> waiting_;  ///< A stack for each tile.
  std::size_t tile_ = 0;
};

}  // namespace knoll
