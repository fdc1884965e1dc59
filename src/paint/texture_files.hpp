#pragma once

#include "paint/painter.hpp"

namespace knoll {

/// Loads the maps that a material at `path` names, and the others of their set. A map that has no file is empty.
TextureSet load_textures(const MaterialSettings& settings, const Path& path, const Loader& loader, Diagnostics& faults);

}  // namespace knoll
