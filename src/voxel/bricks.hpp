#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "base/trie.hpp"

namespace knoll {

constexpr int brick_side = 8;

/// The voxels of a small cube that an edit has touched, X varying fastest and then Y.
struct Brick {
  static constexpr std::size_t size = std::size_t{brick_side} * brick_side * brick_side;
  /// The coat of a voxel whose material is the recipe's.
  static constexpr std::uint8_t bare = 255;

  std::array<float, size> density;
  std::array<std::uint8_t, size> coat;  ///< The material that it was filled or painted with.
  bool has_coats;
};

/// All that edits have done to a volume. A copy is cheap.
struct Bricks {
  Trie<std::shared_ptr<const Brick>> by_place;
  /// Marks the larger cubes that hold a brick, so that a search can pass over the rest.
  Trie<bool> occupied;
};

}  // namespace knoll
