#pragma once

#include <functional>
#include <string>

#include "base/diagnostic.hpp"
#include "scene/model.hpp"

namespace knoll {

/// How the runtime, which opens no file itself, gets what a recipe refers to. Paths are as the recipe has them.
struct Loader {
  std::function<Result<Image>(const std::string& path)> image = {};
  std::function<Result<Model>(const std::string& path)> model = {};
};

}  // namespace knoll
