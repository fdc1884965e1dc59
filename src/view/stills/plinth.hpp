#pragma once

#include "world/world.hpp"

namespace knoll {

/// Gives a bounded map without a sea sides of layered earth, so that it is drawn as a block and not as a sheet. They
/// are only for the picture, and join the chunk's roads. Other chunks are left as they are.
void add_plinth(const World& world, Chunk& chunk);

}  // namespace knoll
