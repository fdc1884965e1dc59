#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "field/blend.hpp"
#include "field/field.hpp"

namespace knoll {

/// What a layer works on. Each span has one value for each sample of the batch.
struct LayerWork {
  Batch& batch;
  std::span<const float> below;  ///< The result of the layers before. Only filters may read it.
  std::span<const float> mask;   ///< Empty for 1 everywhere. Blending applies it; a layer needs it only for marks.
  std::span<float> out;
};

/// Writes a layer's own values, which are finite.
using Step = std::function<void(const LayerWork&)>;

/// Writes how much a layer applies at each sample, from 0 to 1.
using Cover = std::function<void(Batch&, std::span<float>)>;

struct CompiledLayer {
  Step step = {};
  Blend blend = Blend::add;
  float smoothness = 1;
  Source mask = {.constant = 1};
  /// For a layer that lies in one place: it multiplies the mask, so that elsewhere no blend has any effect.
  Cover cover = {};
  /// It neither reads `below` nor leaves the range of a field's values, so that it can start a stack directly.
  bool is_self_contained = false;
  bool is_solid = false;           ///< Its values are distances from a smooth shape, and cheap.
  std::vector<Field> inputs = {};  ///< The fields that it samples at the batch's own positions.
  double cost = 1;                 ///< In evaluations of a layer, those at other positions included.
};

struct Program {
  Space space = {};
  std::vector<std::shared_ptr<const CompiledLayer>> layers = {};
  bool reads_traits = false;
  std::size_t depth = 0;  ///< Of fields within fields.
};

/// Evaluations of a layer that one sample of the field takes.
double cost_of(const Field& field);

}  // namespace knoll
