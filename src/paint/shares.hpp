#pragma once

// Vector kernels for the shares of the ground that conditions and materials get.

#include <cstdint>
#include <span>

namespace knoll {

/// How far a value lies within one limit. It goes from 0 to 1 over the limit's blend, and on beyond both.
struct Ramp {
  float edge;
  float steepness;
  float reach;  ///< How far noise can move a value inward.

  [[nodiscard]] float most(float value) const { return (value + reach - edge) * steepness + 0.5F; }
};

/// Lowers `live` to at most 0 where no noise can bring a value within the limit.
void rule_out(Ramp ramp, std::span<const float> values, std::span<float> live);
/// Raises `unsure` above 0 where `live` is, and where noise can keep a value from being wholly within the limit.
void mark_unsure(Ramp ramp, std::span<const float> values, std::span<const float> live, std::span<float> unsure);
/// Multiplies `out` by the eased ramp at each value.
void fade_along(Ramp ramp, std::span<const float> values, std::span<float> out);

/// One material on its way onto some samples.
struct Laying {
  enum class Share : std::uint8_t { of_bare, of_whole, of_open };

  Share share;  ///< What `cover` is a share of.
  std::span<const float> cover;
  std::span<const float> open;  ///< Only for `of_open`.
  float variation;
  std::span<std::uint32_t> weights =
      {};        ///< Those of four materials for each sample, padded to a multiple of 16 samples.
  int byte = 0;  ///< Which of the four this is.
};

/// Takes a material's share from what is still `bare`. Its weight is the difference between two rounded remainders, so
/// that all weights sum to exactly 255.
void lay_share(const Laying& laying, std::span<float> bare, std::span<float> variation);

}  // namespace knoll
