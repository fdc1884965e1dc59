#pragma once

#include <optional>

#include "field/layer.hpp"
#include "scene/loader.hpp"

namespace knoll {

struct ImageSize {
  std::size_t width = 0;  ///< In samples, like `rows`.
  std::size_t rows = 0;
  std::optional<DVec2> cell = {};  ///< Metres between samples along X and Z, if the file says.
};

/// The first image layer of a stack that would cover a bounded plane: one that is not muted, and has no placement of
/// its own. If its file cannot be read there is none, and compiling the stack says why.
/// Give this and the FieldCompiler the same loader from `with_raster_cache`, and the file is decoded once.
std::optional<ImageSize> first_image(const Stack& stack, const Loader& loader);

}  // namespace knoll
