#pragma once

#include <optional>

#include "base/jobs.hpp"
#include "field/field.hpp"
#include "scene/image.hpp"

namespace knoll {

class LayerContext;

/// The samples of a bounded plane, for the steps that need all of them at once. It lasts while a world compiles.
struct WholeMap {
  std::size_t width = 0;
  std::size_t rows = 0;
  double cell = 1;
  std::optional<double> sea_level = {};
  Jobs jobs = {};
  std::optional<double> max_memory = {};
  double bytes_a_sample = 0;  ///< Spoken for so far.
  /// Fails once the work is cancelled or would take too much memory. Nothing is sampled after that.
  Status status = {};

  /// Speaks for more memory. Returns whether the work may go on.
  bool reserve(double more_bytes_a_sample);

  /// Told of each band of rows: its first sample's index, and its batch, in which the layers have left their marks.
  using Marks = std::function<void(std::size_t first, const Batch& batch)>;
  /// A field at every `stride`th sample, and always the last. Empty if the work has stopped.
  Grid<float> sample(const Field& field, std::size_t stride = 1, const Marks& on_marks = {});
};

/// Samples along a side when only every `stride`th is kept, and always the last.
constexpr std::size_t thinned_side(std::size_t side, std::size_t stride) { return (side + stride - 2) / stride + 1; }

/// The map for a layer that needs one. In a world that has none this is reported, and the result is null.
WholeMap* whole_map_for(LayerContext& context, std::string_view layer);

/// The layers before this one at every sample, after speaking for memory. Empty if the recipe will be refused anyway.
Grid<float> map_below(LayerContext& context, double kept_bytes_a_sample);

}  // namespace knoll
