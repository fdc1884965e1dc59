// Fewer triangles for a height field. Pads, lanes, shores and the ground under objects stay where they are.
#pragma once

#include "world/ground/ground.hpp"
#include "world/heights/footholds.hpp"

namespace knoll {

/// The triangles to use in place of `chunk.ground.indices`. The seams still fit them. `patch` is what the chunk was
/// made from, and `simplifying` has a `max_error`.
std::vector<std::uint32_t> simplified_triangles(const HeightDomain& domain, const Chunk& chunk, const Patch& patch,
                                                const SimplifyOptions& simplifying, Scratch& scratch);

/// One window of a sheet that is being simplified.
struct SheetPiece {
  const Patch& patch;
  Window window;
  std::span<const Foothold> footholds;  ///< Of the whole sheet.
};

/// The simplified triangles for a piece of one of an atlas's meshes. Its borders are simplified too, in such a way that
/// neighbouring pieces still meet.
std::vector<std::uint32_t> simplified_triangles(const HeightDomain& domain, const Atlas& atlas, const SheetPiece& piece,
                                                double max_error, Scratch& scratch);

}  // namespace knoll
