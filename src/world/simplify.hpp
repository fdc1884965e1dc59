#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "world/footholds.hpp"
#include "world/world.hpp"

namespace knoll {

/// Fewer triangles in place of `chunk.ground.indices`; see World::generate. `patch` is what the chunk was made from.
std::vector<std::uint32_t> simplified_triangles(const World& world, const Chunk& chunk, const Patch& patch,
                                                double max_error, Scratch& scratch);

/// One window of a sheet that is being simplified.
struct SheetPiece {
  const Patch& patch;
  Window window;
  std::span<const Foothold> footholds;  ///< Of the whole sheet.
};

/// The same for a piece of one of an atlas's meshes, whose borders are simplified too. Pieces that share a border meet.
std::vector<std::uint32_t> simplified_triangles(const World& world, const Atlas& atlas, const SheetPiece& piece,
                                                double max_error, Scratch& scratch);

}  // namespace knoll
