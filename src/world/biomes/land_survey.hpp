#pragma once

#include <optional>
#include <vector>

#include "field/field.hpp"

namespace knoll {

/// Some thousands of fixed places that are spread evenly over a world's land, as `[[height]]` shapes it.
class LandSurvey {
 public:
  /// Stands for level land, after an error has made it unsafe to sample the real one.
  LandSurvey() = default;
  /// `scale` is the size of the largest patches that the places have to give a fair sample of.
  LandSurvey(const Field& height, const Space& space, std::optional<double> sea_level, double scale);

  /// The altitude that a share of the land lies below.
  [[nodiscard]] double altitude_at(double share) const;
  /// The reverse. Beyond the lowest and highest land it goes on falling and rising. `step` starts at 0, and carries
  /// a guess from one call to the next. It never changes the result.
  [[nodiscard]] float share_below(float altitude, std::size_t& step) const;
  [[nodiscard]] double metres(const Level& level) const {
    return level.is_share ? altitude_at(level.amount) : level.amount;
  }
  [[nodiscard]] double relief() const { return quantiles_.back() - quantiles_.front(); }

  std::vector<DVec3> feet;
  std::vector<float> altitudes;

 private:
  std::vector<float> quantiles_ = {0, 1};  ///< At even steps, and strictly rising.
};

}  // namespace knoll
