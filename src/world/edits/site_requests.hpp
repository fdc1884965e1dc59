#pragma once

#include <vector>

#include "world/world.hpp"

namespace knoll {

struct SitesAdded {
  World world;
  std::vector<Object> sites;
  Diagnostics shortfall;  ///< Holds one warning if fewer sites fitted than were requested.
};

/// Fails for an unknown rule, and for a count or an area that is over its limit.
Status check_request(const World& world, const SiteRequest& request);

/// The draw for a request that a player makes after `earlier` edits. No two such requests share the ids of their sites.
inline std::uint64_t draw_of(std::uint32_t player, std::uint64_t earlier) {
  return Random{}.with(player).with(earlier).bits;
}

/// Answers another player's request. If no site fits, the grant's request is for none, so that it stays answered.
SiteGrant grant_for(const World& world, const SiteRequest& request, std::uint64_t draw, Scratch& scratch);

/// Returns the world with more sites. Only an invalid request fails. If the sites do not all fit, fewer are placed, and
/// if none does the world is unchanged. The answer depends on no edit but those in and around its area.
Result<SitesAdded> with_sites(const World& world, const SiteRequest& request, Scratch& scratch);

/// For a grant that was made before the recipe was patched: the recipe's own sites that now lie under its sites are
/// added to those that it displaces. Returns false if a lane, a town or water is in the way, which cannot give way.
bool make_room_for(const World& world, SiteGrant& grant, Scratch& scratch);

/// Returns the world with the sites of a grant from a log. It fails if their rule is gone, or the grant makes no sense.
Result<World> with_grant(const World& world, const SiteGrant& grant, Scratch& scratch);

}  // namespace knoll
