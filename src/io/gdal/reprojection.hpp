#pragma once

#include <string>

#include "base/diagnostic.hpp"
#include "scene/raster.hpp"

namespace knoll {

/// The map in another coordinate system, north up, with as many pixels. `system` is as in RasterHints. A raster that is
/// in that system already, or in none, comes back as it is.
Result<Raster> reprojected(Raster raster, const std::string& system);

}  // namespace knoll
