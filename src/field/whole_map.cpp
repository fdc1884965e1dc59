#include "field/whole_map.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/assert.hpp"
#include "field/compiler.hpp"

namespace knoll {

bool WholeMap::reserve(double more_bytes_a_sample) {
  bytes_a_sample += more_bytes_a_sample;
  const double needed = bytes_a_sample * static_cast<double>(width * rows);
  if (status && max_memory && needed > *max_memory) {
    status = tl::unexpected(
        Diagnostics{{.message = fmt::format(
                         "a map of {} by {} samples needs about {:.0f} MB of memory, over the limit of {:.0f} MB",
                         width, rows, needed / 0x1p20, *max_memory / 0x1p20),
                     .hint = "make 'size' smaller or 'spacing' wider, or allow more memory",
                     .path = {{"size"}}}});
  }
  return status.has_value();
}

Grid<float> WholeMap::sample(const Field& field, std::size_t stride, const TraitsCallback& on_traits) {
  KNOLL_ASSERT(stride > 0);
  if (!status) return {};
  const auto axis = [&](std::size_t side) {
    std::vector<double> places(thinned_side(side, stride));
    for (std::size_t i = 0; i < places.size(); ++i)
      places[i] = static_cast<double>(std::min(i * stride, side - 1)) * cell;
    return places;
  };
  const std::vector<double> across = axis(width);
  const std::vector<double> down = axis(rows);
  Grid<float> map(across.size(), down.size());
  const std::size_t band = std::max<std::size_t>(4, 16'384 / map.width);
  status = jobs.for_each("Shaping", (map.rows + band - 1) / band, [&](std::size_t index, Scratch& scratch) {
    const std::size_t row = index * band;
    Batch batch({.is_grid = true, .axes = {across, std::span(down).subspan(row, std::min(band, map.rows - row))}},
                scratch);
    PerTrait<Buffer<>> traits;
    for (const Trait trait : on_traits ? std::span<const Trait>(shaping_traits) : std::span<const Trait>()) {
      batch.trait_outputs.of(trait) = traits.of(trait) = scratch.take(batch.size());
      std::ranges::fill(batch.trait_outputs.of(trait), 0.0F);
    }
    field.sample(batch, std::span(map.values).subspan(row * map.width, batch.size()));
    if (on_traits) on_traits(row * map.width, batch);
  });
  return status ? std::move(map) : Grid<float>();
}

WholeMap* whole_map_for(LayerContext& context, std::string_view layer) {
  if (context.whole_map() == nullptr) {
    context.report("type", fmt::format("'{}' works on a whole map, and this kind of world has none", layer),
                   R"(write kind = "region", or remove the layer)");
  }
  return context.whole_map();
}

Grid<float> map_below(LayerContext& context, double kept_bytes_a_sample) {
  KNOLL_ASSERT(context.whole_map() != nullptr);
  const Field below = context.below();
  WholeMap& map = *context.whole_map();
  return !has_errors(context.diagnostics()) && map.reserve(kept_bytes_a_sample) ? map.sample(below) : Grid<float>();
}

}  // namespace knoll
