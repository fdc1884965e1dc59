#pragma once

#include "scene/model.hpp"

namespace knoll {

/// Gives each triangle corners of its own, with its face's normal.
void shade_flat(ModelPart& part);

/// Gives a model that has one level of detail up to two cheaper ones. A level that would save little is left out.
Model with_levels(Model model);

}  // namespace knoll
