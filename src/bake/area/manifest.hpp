#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bake/job/baking.hpp"

namespace knoll {

/// What the manifest of a whole tiled bake adds.
struct TileGrid {
  std::string bake;  ///< As in TilePlace.
  std::size_t columns = 0;
  std::size_t rows = 0;
};

/// The text of world.json.
std::string manifest_of(const Baking& baking, const std::vector<std::string>& files,
                        const std::optional<TileGrid>& tiles = {});

}  // namespace knoll
