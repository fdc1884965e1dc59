#pragma once

#include <optional>
#include <span>

#include "base/param.hpp"
#include "field/compiler.hpp"
#include "field/noise/noise.hpp"

namespace knoll {

/// Where on the ground something lies, by altitude, slope, climate and mask.
struct ConditionSettings {
  std::optional<Level> min_altitude = {};
  std::optional<Level> max_altitude = {};
  double altitude_blend = 10;
  Range slope = {0, 180};
  double slope_blend = 6;
  std::optional<Range> depth = {};
  double depth_blend = 1;
  Input mask = {1};
  std::optional<Range> temperature = {};
  std::optional<Range> moisture = {};
  double climate_blend = 0.12;
  double altitude_noise = 0;
  double slope_noise = 0;
  double mask_noise = 0;
  double noise_scale = 120;
};

Params describe(ConditionSettings& condition);

/// Compiled `ConditionSettings`, shared by materials and scatter rules.
class Condition {
 public:
  /// `heights` is the range that relative altitudes (see `Level`) refer to.
  Condition(const ConditionSettings& settings, const Range& heights, FieldCompiler& fields, const Path& path,
            Random seed);

  /// Writes how well each sample meets the condition, from 0 to 1. The batch must have traits. Unless `wanted` is
  /// empty, only the samples at which it is above 0 are sure to be right. Returns false if all that it wrote are 0.
  bool evaluate(Batch& batch, std::span<float> out, std::span<const float> wanted = {}) const;
  /// If this is false, it holds at no altitude in the range.
  [[nodiscard]] bool may_hold_at(const Range& altitudes) const;

 private:
  /// Optional lower and upper limits on a value. Each fades over a width of `blend`, and noise is added to the value
  /// first.
  struct Band {
    std::optional<double> low = {};
    std::optional<double> high = {};
    double blend = 0;
    std::optional<Noise> noise = {};

    template <class Visit>
    void for_each_ramp(const Visit& visit) const;

    /// Sets `live` to 0 where no noise can bring the value within the limits.
    void rule_out(std::span<const float> values, std::span<float> live) const;
    /// Multiplies `out` by how far each value lies within the limits. It takes noise only where `live` is above 0.
    void apply(std::span<const float> values, std::span<const float> live, Batch& batch, std::span<float> out) const;
  };

  Band altitude_;
  Band slope_;
  Band temperature_;
  Band moisture_;
  Band depth_;
  Source temperature_source_;
  Source moisture_source_;
  Source depth_source_;
  Source mask_;
  std::optional<Noise> mask_noise_;
};

}  // namespace knoll
