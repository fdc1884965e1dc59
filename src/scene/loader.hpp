#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/diagnostic.hpp"
#include "scene/model.hpp"
#include "scene/raster.hpp"

namespace knoll {

using SharedRaster = std::shared_ptr<const Raster>;

/// How the runtime, which opens no file itself, gets what a recipe refers to. Paths are as the recipe has them.
struct Loader {
  std::function<Result<Image>(const std::string& path)> image = {};
  std::function<Result<Model>(const std::string& path)> model = {};
  std::function<Result<SharedRaster>(const std::string& path, const RasterHints& hints)> raster = {};
};

/// The same loader, except that it and its copies ask for each raster only once. It is for one thread, and holds the
/// rasters for as long as it lives.
Loader remembering(Loader loader);

}  // namespace knoll
