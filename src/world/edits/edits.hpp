// The edits that a game can make, but for digging. Each gives a new world, and leaves the old one as it was.
#pragma once

#include "world/world.hpp"

namespace knoll {

struct SitesAdded {
  World world;
  std::vector<Object> sites;
  Diagnostics shortfall;  ///< One warning if they are fewer than were asked for.
};

/// The world with more sites. It fails only for a request that makes no sense; one that does not fit gets fewer.
Result<SitesAdded> with_sites(const World& world, const SiteRequest& request, Scratch& scratch);

/// The world without one of its objects. It fails if there is no object with that id at that position.
Result<World> without_object(const World& world, const Removal& removal, Scratch& scratch);

/// The world with a cell open, and without what stood in it. It fails unless the cell is breakable.
Result<World> with_clearing(const World& world, const Clearing& clearing);

}  // namespace knoll
