#include "scene/loader.hpp"

#include <map>
#include <utility>

namespace knoll {

Loader with_raster_cache(Loader loader) {
  if (!loader.raster) return loader;
  using Answers = std::map<std::pair<std::string, RasterHints>, Result<SharedRaster>>;
  loader.raster = [load = std::move(loader.raster), answers = std::make_shared<Answers>()](const std::string& path,
                                                                                           const RasterHints& hints) {
    auto known = answers->find({path, hints});
    if (known == answers->end()) known = answers->emplace(std::pair(path, hints), load(path, hints)).first;
    return known->second;
  };
  return loader;
}

}  // namespace knoll
