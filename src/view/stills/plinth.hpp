#pragma once

#include "world/world.hpp"

namespace knoll {

/// Adds walls of layered earth to the edge chunks of a bounded map without a sea, so that the map looks like a solid
/// block. The walls are only for pictures, and go into the chunk's road mesh. Other chunks are left unchanged.
void add_plinth(const World& world, Chunk& chunk);

}  // namespace knoll
