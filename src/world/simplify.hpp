#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "world/footholds.hpp"
#include "world/world.hpp"

namespace knoll {

/// Fewer triangles for a chunk, as indices of its own vertices, none of which is further from them than `max_error`
/// metres along its up. Pads, lanes and the ground under objects stay put. The border is that of
/// `chunk.triangles(coarse)`, so it meets any neighbour, simplified or not. `max_error` is 0 or more.
std::vector<std::uint32_t> simplified_triangles(const World& world, const Chunk& chunk, double max_error,
                                                CoarseSides coarse, Scratch& scratch);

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
