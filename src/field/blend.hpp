#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace knoll {

/// How a layer is combined with the layers before it. `unite`, `carve` and `intersect` are for solids, whose values are
/// positive inside.
enum class Blend : std::uint8_t {
  add,
  subtract,
  multiply,
  min,
  max,
  replace,
  smooth_min,
  smooth_max,
  unite,
  carve,
  intersect
};

/// Combines a layer's values with `below`, in place, as far as `mask` says: not at all at 0, wholly at 1.
/// An empty mask is 1 everywhere.
void blend(Blend mode, float smoothness, std::span<const float> layer, std::span<const float> mask,
           std::span<float> below);

/// Gives what `Blend::multiply` by a constant does. `out` may be `values`.
void scale_values(float factor, std::span<const float> values, std::span<float> out);

/// The least and the greatest of some values, which must not be empty.
std::array<float, 2> extremes_of(std::span<const float> values);

/// Whether any of some shares is above 0.
bool has_any(std::span<const float> shares);

}  // namespace knoll
