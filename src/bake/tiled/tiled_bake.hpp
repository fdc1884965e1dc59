#pragma once

#include "bake/job/options.hpp"

namespace knoll {

/// Bakes each tile of this shard that is not there yet, as a bake of its own in `tile_COLUMN_ROW`.
///
/// Shards talk only through files and never depend on one another's work, so they may run together, in turn, or again
/// after a kill. The one that finds all tiles done writes the manifest.
Result<BakeResult> bake_tiles(const World& world, const BakeOptions& options, const Jobs& jobs);

}  // namespace knoll
