#pragma once

#include "world/world.hpp"

namespace knoll {

/// Adds walls of layered earth to the edge chunks of a bounded map without a sea, so that the map looks like a solid
/// block. The walls go into the chunk's road mesh, and follow the ground's morphs if it has any. The ground must still
/// have all its vertices. Other chunks are left unchanged.
void add_plinth(const World& world, Chunk& chunk);

}  // namespace knoll
