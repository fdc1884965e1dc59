// The edits that take something away. Like those of digging.hpp and site_requests.hpp, each returns a new world, and
// leaves the old one unchanged.
#pragma once

#include "world/world.hpp"

namespace knoll {

/// The world without one of its objects. It fails if there is no object with that id at that position.
Result<World> without_object(const World& world, const Removal& removal, Scratch& scratch);

/// The world with a cell open, and without what stood in it. It fails unless the cell is breakable.
Result<World> with_clearing(const World& world, const Clearing& clearing);

/// Game metres beyond changed ground within which the rules may place other objects, since objects keep clear of each
/// other. A brush needs no such margin, because rules do not see what it does.
inline double placement_margin(const World& world) { return 7 * world.domain().spacing(0); }

}  // namespace knoll
