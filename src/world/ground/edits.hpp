#pragma once

#include "base/trie.hpp"
#include "place/sites/site_planner.hpp"
#include "voxel/bricks.hpp"

namespace knoll {

/// The combined effect of all edits so far. An unedited world starts with the edits that its recipe makes. A copy is
/// cheap.
struct Edits {
  Earthworks earthworks = {};
  RequestedSites requested_sites = {};
  Trie<std::uint32_t> request_counts = {};  ///< How often each rule and area has got sites, by a hash of the two.
  Bricks bricks = {};
  Trie<bool> removed = {};  ///< Objects, by id.
  Trie<bool> cleared = {};  ///< Cells of a tile map.
};

}  // namespace knoll
