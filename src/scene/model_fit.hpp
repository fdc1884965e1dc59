#pragma once

#include <cstdint>
#include <optional>

#include "base/param.hpp"

namespace knoll {

struct Model;

/// How a recipe turns, sizes and seats a model, in that order. Every rule that places models has these keys.
struct ModelFit {
  enum class Up : std::uint8_t { y, z, minus_z };
  enum class Pivot : std::uint8_t { origin, base };

  Up up = Up::y;
  double turn = 0;
  std::optional<double> height = {};
  std::optional<Pivot> pivot = {};
  double sink = 0;

  bool operator==(const ModelFit&) const = default;
};

Params describe(ModelFit& fit);

/// The row `scale` of a rule whose objects are all one size.
Params describe_scale(std::optional<double>& scale);

/// Moves all of the model's levels and colliders. `scale` multiplies the size that `fit` gives it. Worlds depend on the
/// result, which has the same bits everywhere.
void apply_fit(const ModelFit& fit, double scale, Model& model);

}  // namespace knoll
