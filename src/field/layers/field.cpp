#include <algorithm>

#include "base/limits.hpp"
#include "field/layers/amplitude.hpp"
#include "field/noise/warp.hpp"

namespace knoll {
namespace {

struct FieldLayer {
  Input field;
  Input amplitude = {1};
  Axes offset = {0, 0, 0};
  WarpSettings warp;
};

Params describe(FieldLayer& layer) {
  return Params{param("field", layer.field).required().help("The name of a field or built-in mask"),
                amplitude_param(layer.amplitude, "Multiplies the field"),
                param("offset", layer.offset)
                    .unit("m")
                    .limits(-limits::coordinate, limits::coordinate)
                    .slider(-5000, 5000)
                    .help("Added to each position, which scrolls the field")} +
         describe(layer.warp);
}

Step compile(const FieldLayer& layer, LayerContext& context) {
  const Source source = context.input(layer.field, "field");
  const Source amplitude = context.input(layer.amplitude, "amplitude");
  const std::array<double, 3> offset = per_axis(layer.offset, context.space.dimensions);
  const Warp warp(layer.warp, std::max(4 * layer.warp.distance, 1e-3), context.space.dimensions, context.seed);
  const bool moves = warp.moves() || offset != std::array<double, 3>{};
  if (moves) context.resamples(source);
  return [=](const LayerWork& work) {
    Batch& batch = work.batch;
    if (moves && !source.is_constant()) {
      const OwnedPositions warped = warp.apply(batch.positions, batch.scratch);
      const OwnedPositions along_x = shifted(warped, 0, offset[0], batch.scratch);
      const OwnedPositions along_y = shifted(along_x, 1, offset[1], batch.scratch);
      const OwnedPositions along_all = shifted(along_y, 2, offset[2], batch.scratch);
      Batch moved = batch.moved_to(along_all);
      source.field.sample(moved, work.out);
    } else if (amplitude.is_constant()) {
      scale_values(amplitude.constant, batch.values_of(source), work.out);
      return;
    } else {
      std::ranges::copy(batch.values_of(source), work.out.begin());
    }
    amplify(work, amplitude);
  };
}

}  // namespace

LayerType field_layer() {
  return layer_type<FieldLayer>("field", LayerRole::source, "The values of a named field, moved or warped as a whole");
}

}  // namespace knoll
