#pragma once

// Loads the files of an image layer, in coordinates that they can share.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "field/image/image_layer.hpp"
#include "scene/loader.hpp"

namespace knoll::imagery {

/// The coordinates that a recipe's maps are brought into.
struct SharedCoordinates {
  std::string system = {};  ///< As in RasterHints. If it is empty, the first tile's own is taken.
  /// Maps in degrees are moved by whole turns to lie near these, since -120 and 240 are the same longitude.
  std::optional<Range> longitudes = {};
};

/// The layer's first file, as it is stored.
Result<SharedRaster> load_first(const ImageLayer& layer, const Loader& loader);

/// All of the layer's files. They can make one mosaic. The `file` of a diagnostic is the one at fault.
Result<std::vector<SharedRaster>> load_tiles(const ImageLayer& layer, const Loader& loader,
                                             SharedCoordinates shared = {});

/// From the west edge of the tiles to the east. Nothing unless they are in degrees.
std::optional<Range> longitudes_of(std::span<const SharedRaster> tiles);

}  // namespace knoll::imagery
