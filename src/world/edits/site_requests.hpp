#pragma once

#include <vector>

#include "world/world.hpp"

namespace knoll {

struct SitesAdded {
  World world;
  std::vector<Object> sites;
  Diagnostics shortfall;  ///< Holds one warning if fewer sites fitted than were requested.
};

/// Returns the world with more sites. Only an invalid request fails. If the sites do not all fit, fewer are placed, and
/// if none does the world is unchanged. The answer depends on no edit but those in and around its area.
Result<SitesAdded> with_sites(const World& world, const SiteRequest& request, Scratch& scratch);

/// Returns the world with the sites of a grant from a log. It fails if their rule is gone, or the grant makes no sense.
Result<World> with_grant(const World& world, const SiteGrant& grant, Scratch& scratch);

}  // namespace knoll
