#pragma once

#include <map>
#include <optional>
#include <string>

#include "field/field.hpp"
#include "field/layer.hpp"
#include "scene/loader.hpp"

namespace knoll {

/// How the georeferenced images of a recipe lie relative to each other. It is worked out before any layer compiles.
struct MapLayout {
  struct Entry {
    /// In the frame's coordinate system. Null for a tile that has gone into an earlier layer's mosaic.
    Result<SharedRaster> raster;
    /// False if it has the extent of the first map, and so lies where any image without a placement does.
    bool follows_coordinates = false;
    bool is_outside = false;       ///< Whether it lies wholly off the first map.
    bool doubles_heights = false;  ///< Whether it adds real heights to a part of those of the first map.
  };

  /// Its "pixels" are metres along X and Z, or on a planet longitude and latitude.
  std::optional<Georeference> frame = {};
  bool is_true_to_scale = false;  ///< Whether the first map has its own size in the world.
  std::optional<double> sea_level = {};
  std::map<std::string, Entry> layers = {};  ///< By the text of their paths.
};

/// Give this, `first_image` and the FieldCompiler one loader from `with_raster_cache`, and a file is decoded once.
MapLayout lay_out_maps(const Stack& heights, const NamedStacks& fields, const Space& space, const Loader& loader);

struct ImageSize {
  std::size_t width = 0;  ///< In samples, like `rows`.
  std::size_t rows = 0;
  std::optional<DVec2> cell = {};  ///< Metres between samples along X and Z, if the file says.
};

/// The first image layer of a stack that would cover a bounded plane, with the tiles that follow it. It is not muted,
/// and has no placement of its own. If its file cannot be read there is none, and compiling the stack says why.
std::optional<ImageSize> first_image(const Stack& stack, const Loader& loader);

}  // namespace knoll
