// The edits that a game can make, other than brushes, which are in digging.hpp. Each returns a new world, and leaves
// the old one unchanged.
#pragma once

#include "world/world.hpp"

namespace knoll {

struct SitesAdded {
  World world;
  std::vector<Object> sites;
  Diagnostics shortfall;  ///< Holds one warning if fewer sites fitted than were requested.
};

/// Returns the world with more sites. Only an invalid request fails. If the sites do not all fit, fewer are placed.
Result<SitesAdded> with_sites(const World& world, const SiteRequest& request, Scratch& scratch);

/// The world without one of its objects. It fails if there is no object with that id at that position.
Result<World> without_object(const World& world, const Removal& removal, Scratch& scratch);

/// The world with a cell open, and without what stood in it. It fails unless the cell is breakable.
Result<World> with_clearing(const World& world, const Clearing& clearing);

}  // namespace knoll
