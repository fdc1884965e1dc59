#include "field/field.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "base/limits.hpp"
#include "field/program.hpp"

namespace knoll {
namespace {

/// Long lists of points are sampled in pieces whose intermediate results stay in the cache.
constexpr std::size_t points_at_once = 8192;

/// Sums the cost of a program and its inputs. Each program counts once, since a Batch caches its values.
double cost_of_unseen(const Program& program, std::set<const Program*>& seen) {
  if (!seen.insert(&program).second) return 0;
  double cost = 0;
  for (const auto& layer : program.layers) {
    cost += layer->cost;
    for (const Field& input : layer->inputs) cost += cost_of_unseen(*input.program(), seen);
  }
  return cost;
}

}  // namespace

OwnedPositions survey_places(const Space& space, Scratch& scratch) {
  constexpr std::size_t count = 8192;
  OwnedPositions places{{.dimensions = space.dimensions}};
  for (std::size_t axis = 0; axis < space.dimensions; ++axis) places.allocate(axis, count, scratch);
  for (std::size_t i = 0; i < count; ++i) {
    const double share = (static_cast<double>(i) + 0.5) / count;
    if (space.size && space.dimensions == 2) {
      // Multiples of the golden ratio, and below of the golden angle, spread the places evenly.
      const double golden = 0.6180339887498949 * static_cast<double>(i);
      places.storage[0][i] = share * space.size->x;
      places.storage[1][i] = (golden - std::floor(golden)) * space.size->y;
      continue;
    }
    const double distance =
        space.radius > 0 ? space.radius : exact_exp2(4 + 19.3 * std::sqrt(Random{}.with(i).share()));
    const double rise = space.dimensions == 2 ? 0 : 2 * share - 1;
    const double across = std::sqrt(1 - rise * rise) * distance;
    const double angle = 137.50776405 * static_cast<double>(i);
    const Axes place{across * cos_degrees(angle), rise * distance, across * sin_degrees(angle)};
    for (std::size_t axis = 0; axis < space.dimensions; ++axis) {
      places.storage[axis][i] = per_axis(place, space.dimensions)[axis];
    }
  }
  return places;
}

void Field::sample(const Positions& positions, std::span<float> out, Scratch& scratch) const {
  KNOLL_ASSERT(out.size() == positions.size());
  const ExactFloatMode mode;
  const std::size_t at_once = positions.is_grid || positions.row_length > 0 ? out.size() : points_at_once;
  for (std::size_t first = 0; first < out.size(); first += at_once) {
    const std::size_t count = std::min(at_once, out.size() - first);
    Positions piece = positions;
    for (std::size_t axis = 0; axis < positions.dimensions && !positions.is_grid; ++axis) {
      piece.axes[axis] = positions.axes[axis].subspan(first, count);
    }
    Batch batch(piece, scratch);
    sample(batch, out.subspan(first, count));
  }
}

void Field::sample(Batch& batch, std::span<float> out) const {
  KNOLL_ASSERT(program_ != nullptr);
  KNOLL_ASSERT(out.size() == batch.size());
  bool started = false;
  for (const auto& layer : program_->layers) {
    const bool unmasked = layer->mask.is_constant() && layer->mask.constant >= 1;
    std::span<const float> mask = unmasked ? std::span<const float>() : batch.values_of(layer->mask);
    Buffer<> cover;
    if (layer->cover) {
      cover = batch.scratch.take(out.size());
      layer->cover(batch, cover);
      for (std::size_t i = 0; i < mask.size(); ++i) cover[i] *= saturate(mask[i]);
      mask = cover;
    }
    if (!std::exchange(started, true)) {
      if (mask.empty() && layer->is_self_contained && layer->blend == Blend::add) {
        layer->step({batch, {}, mask, out});
        continue;
      }
      // Solids start in empty space.
      std::ranges::fill(out, layer->blend == Blend::unite ? -limits::field_value : 0.0F);
    }
    // A layer that covers none of the batch is skipped only after `out` is initialised, so that the stack starts from
    // the same value in every batch.
    if (!mask.empty() && !has_any(mask)) continue;
    const Buffer<> own = batch.scratch.take(out.size());
    layer->step({batch, out, mask, own});
    blend(layer->blend, layer->smoothness, own, mask, out);
  }
  if (!started) std::ranges::fill(out, 0.0F);
}

Range Field::measure_range() const {
  Scratch scratch;
  const OwnedPositions places = survey_places(program_->space, scratch);
  const Buffer<> values = scratch.take(places.size());
  const ExactFloatMode mode;
  Batch batch(places, scratch);
  // The places are far apart, so land that is eroded tile by tile would have to start afresh at each.
  batch.stride = 0x1p40;
  sample(batch, values);
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  return {*low, *high};
}

double cost_of(const Field& field) {
  std::set<const Program*> seen;
  return cost_of_unseen(*field.program(), seen);
}

bool Source::reads_traits() const { return !is_constant() && field.program()->reads_traits; }

Batch::Batch(const Positions& where, const Surface& surface, Scratch& memory) : Batch(where, memory) {
  std::ranges::copy(surface.traits, traits.begin());
  stride = surface.stride;
}

std::span<const float> Batch::values_of(const Source& source) {
  for (const Known& known : known_) {
    if (known.program == source.field.program() && known.constant == source.constant) return known.values;
  }
  Buffer<> values = scratch.take(size());
  if (source.is_constant()) {
    std::fill(values.begin(), values.end(), source.constant);
  } else {
    source.field.sample(*this, values);
  }
  known_.push_back({source.field.program(), source.constant, std::move(values)});
  return known_.back().values;
}

const Positions& Batch::points() {
  if (!positions.is_grid) return positions;
  if (!points_) points_ = to_points(positions, scratch);
  return *points_;
}

Batch Batch::moved_to(const Positions& where) const {
  KNOLL_ASSERT(where.size() == size());
  Batch moved(where, scratch);
  moved.traits = traits;
  moved.stride = stride;
  return moved;
}

}  // namespace knoll
