// The edits that take something away. Like those of digging.hpp and site_requests.hpp, each returns a new world, and
// leaves the old one unchanged.
#pragma once

#include "world/world.hpp"

namespace knoll {

/// The world without one of its objects. It fails if there is no object with that id at that position.
Result<World> without_object(const World& world, const Removal& removal, Scratch& scratch);

/// The world with a cell open, and without what stood in it. It fails unless the cell is breakable.
Result<World> with_clearing(const World& world, const Clearing& clearing);

}  // namespace knoll
