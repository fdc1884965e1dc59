#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/param.hpp"
#include "voxel/brush.hpp"

namespace knoll {

/// A Brush, as a recipe gives it.
struct BrushSettings {
  Brush::Action action = Brush::Action::dig;
  Brush::Shape shape = Brush::Shape::sphere;
  Axes position = {};
  std::optional<Axes> end = {};
  double radius = 8;
  Axes size = {16, 16, 16};
  Axes rotation = {};
  std::string material = {};
};

struct VolumeSettings {
  std::optional<Axes> up = {};
  double crumbs = 0;
  std::vector<BrushSettings> strokes = {};
};

Params describe(BrushSettings& brush);
Params describe(VolumeSettings& volume);

}  // namespace knoll
