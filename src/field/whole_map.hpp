#pragma once

#include <optional>

#include "base/jobs.hpp"
#include "field/field.hpp"
#include "scene/image.hpp"

namespace knoll {

class LayerContext;

/// Describes the sample grid of a bounded plane, for the steps that need the whole map at once, and tracks the memory
/// that they use. It exists only while a world compiles.
struct WholeMap {
  std::size_t width = 0;
  std::size_t rows = 0;
  double cell = 1;
  std::optional<double> sea_level = {};
  Jobs jobs = {};
  std::optional<double> max_memory = {};
  double bytes_a_sample = 0;  ///< The memory reserved so far, in bytes for each sample.
  /// Fails once the work is cancelled or would take too much memory. Nothing is sampled after that.
  Status status = {};

  /// Counts more memory against `max_memory`, without allocating it. Returns whether the work may go on.
  bool reserve(double more_bytes_a_sample);

  /// Called for each band of rows, possibly from several threads at once, with the index of the band's first sample and
  /// its batch. The batch's `trait_outputs` hold the traits that the layers wrote.
  using TraitsCallback = std::function<void(std::size_t first, const Batch& batch)>;
  /// Samples a field at every `stride`th column and row, and always at the last. The result is empty if `status` has
  /// failed.
  Grid<float> sample(const Field& field, std::size_t stride = 1, const TraitsCallback& on_traits = {});
};

/// Samples along a side when only every `stride`th is kept, and always the last.
constexpr std::size_t thinned_side(std::size_t side, std::size_t stride) { return (side + stride - 2) / stride + 1; }

/// The map for a layer that needs one. In a world that has none this is reported, and the result is null.
WholeMap* whole_map_for(LayerContext& context, std::string_view layer);

/// Reserves memory, and samples the layers before this one over the whole map. The result is empty if the recipe
/// already has errors, the memory limit is exceeded or the work is cancelled.
Grid<float> map_below(LayerContext& context, double kept_bytes_a_sample);

}  // namespace knoll
