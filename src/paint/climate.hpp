#pragma once

#include <optional>

#include "field/compiler.hpp"

namespace knoll {

struct Climate {
  double equator = 28;
  double poles = -18;
  double cooling = 0.65;
  double variation = 6;
  double moisture = 0.5;
  std::optional<double> scale = {};
  double pole_distance = 1e7;
};

Params describe(Climate& climate);

/// Defines the fields `temperature` and `moisture`, unless the recipe has its own.
void define_climate(const Climate& climate, FieldCompiler& fields);

}  // namespace knoll
