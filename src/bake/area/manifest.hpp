#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bake/job/bake_context.hpp"
#include "bake/store/listing.hpp"

namespace knoll {

/// What the manifest of a whole tiled bake adds.
struct TileGrid {
  std::string bake;  ///< The bake's id, as in TilePlace.
  std::size_t columns = 0;
  std::size_t rows = 0;
};

/// The text of world.json.
std::string manifest_of(const BakeContext& context, const std::vector<BakedFile>& files,
                        const std::optional<TileGrid>& tiles = {});

}  // namespace knoll
