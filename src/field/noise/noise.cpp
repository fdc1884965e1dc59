#include "field/noise/noise.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "base/assert.hpp"
#include "base/limits.hpp"

namespace knoll {
namespace {

/// Brings one octave to a standard deviation of about 0.3, at which it leaves -1..1 in under 0.1% of samples.
double basis_gain(Basis basis, std::size_t dimensions) {
  if (basis == Basis::perlin) return dimensions == 2 ? 1.7 : 1.58;
  if (basis == Basis::simplex) return dimensions == 2 ? 11.5 : 31;
  return 1;
}

/// Takes stretched coordinates to those of the lattice whose cells split into six tetrahedra.
void skew(double& x, double& y, double& z) {
  const double shift = (x + y + z) * (1.0 / 3);
  x += shift;
  y += shift;
  z += shift;
}

}  // namespace

Noise::Noise(const NoiseSettings& wanted, std::size_t dimensions, Random seed, double peak)
    : settings(wanted),
      amplitude(static_cast<float>(peak)),
      is_plain_sum(wanted.fractal == Fractal::fbm && wanted.feedback == 0),
      is_skewed(wanted.basis == Basis::simplex && dimensions == 3) {
  KNOLL_ASSERT(dimensions == 2 || dimensions == 3);
  std::array<double, 3> offset = per_axis(settings.offset, dimensions);
  std::array<double, 3> frequency = per_axis(settings.stretch, dimensions);
  if (is_skewed) {
    for (std::size_t axis = 0; axis < 3; ++axis) offset[axis] /= std::exchange(frequency[axis], 1);
    skew(offset[0], offset[1], offset[2]);
  }
  // A simplex is smaller than a cube of the same side, so it gets a longer side for features of the same size.
  const double cell = settings.scale * (settings.basis == Basis::simplex ? 1.4 : 1);
  for (double& along : frequency) along = 1 / (along * cell);
  if (settings.basis == Basis::simplex && dimensions == 2) frequency[1] *= 2 / std::numbers::sqrt3;

  std::vector<double> weights(static_cast<std::size_t>(settings.octaves), 1);
  double total = 1;
  for (std::size_t i = 1; i < weights.size(); ++i) total += weights[i] = weights[i - 1] * settings.persistence;

  const double gain = basis_gain(settings.basis, dimensions);
  for (const double weight : weights) {
    // Octaves finer than a nanometre carry nothing, and would overflow the lattice.
    const double highest = std::ranges::max(frequency);
    if (highest > 1e9 || (weight < 1e-9 && !octaves.empty())) break;
    octaves.push_back({.lattice = Lattice::seeded(seed.with(octaves.size()), frequency, offset),
                       .gain = static_cast<float>(is_plain_sum ? gain * weight / total : gain),
                       .weight = static_cast<float>(weight / total),
                       .jitter = static_cast<float>(settings.jitter)});
    near_reach = 0.49 * Lattice::period / highest;
    for (double& along : frequency) along *= settings.lacunarity;
  }
}

void Noise::sample(const Positions& positions, std::span<float> out, Scratch& scratch) const {
  KNOLL_ASSERT(out.size() == positions.size());
  KNOLL_ASSERT(octaves.size() <= std::size_t{limits::octaves});
  if (!is_skewed) {
    sum_octaves(*this, positions, out, scratch);
    return;
  }
  OwnedPositions points = to_points(positions, scratch);
  auto& [x, y, z] = points.storage;
  const Axes shrink{1 / settings.stretch.x, 1 / settings.stretch.y, 1 / settings.stretch.z};
  for (std::size_t i = 0; i < out.size(); ++i) skew(x[i] *= shrink.x, y[i] *= shrink.y, z[i] *= shrink.z);
  sum_octaves(*this, points, out, scratch);
}

void Noise::sample_where(std::span<const float> wanted, const Positions& positions, std::span<float> out,
                         Scratch& scratch) const {
  KNOLL_ASSERT(wanted.size() == out.size() && wanted.data() != out.data());
  std::uint32_t count = 0;
  for (const float share : wanted) count += share > 0 ? 1U : 0U;
  // Roughly the cost of a sample where it is, against that of one that is picked out.
  const double cost = positions.is_grid ? 0.08 : (positions.row_length > 0 ? 0.55 : 0.75);
  if (count > cost * static_cast<double>(out.size())) {
    sample(positions, out, scratch);
    return;
  }
  std::ranges::fill(out, 0.0F);
  if (count == 0) return;
  const Buffer<std::uint32_t> indices = scratch.take<std::uint32_t>(count);
  for (std::uint32_t i = 0, found = 0; found < count; ++i) {
    indices[found] = i;
    found += wanted[i] > 0 ? 1U : 0U;
  }
  const Buffer<> values = scratch.take(count);
  sample(picked(positions, indices, scratch), values, scratch);
  for (std::size_t i = 0; i < count; ++i) out[indices[i]] = values[i];
}

}  // namespace knoll
