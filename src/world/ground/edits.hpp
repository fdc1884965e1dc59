#pragma once

#include "base/trie.hpp"
#include "place/sites/site_planner.hpp"
#include "voxel/bricks.hpp"

namespace knoll {

/// What a game's edits have come to. An unedited world has those that its recipe made. A copy is cheap.
struct Edits {
  Earthworks earthworks = {};
  SiteRequests site_requests = {};
  Bricks bricks = {};
  Trie<bool> removed = {};  ///< Objects, by id.
  Trie<bool> cleared = {};  ///< Cells of a tile map.
};

}  // namespace knoll
