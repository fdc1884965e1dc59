#include "world/biomes/land_survey.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "base/limits.hpp"

namespace knoll {
namespace {

/// Places on a sunflower's spiral, which covers a disc evenly.
OwnedPositions places_on_disc(double radius, Scratch& scratch) {
  const Buffer<DVec3> feet = scratch.take<DVec3>(4096);
  for (std::size_t i = 0; i < feet.size(); ++i) {
    const double distance = radius * std::sqrt((static_cast<double>(i) + 0.5) / static_cast<double>(feet.size()));
    const double angle = 137.50776405 * static_cast<double>(i);
    feet[i] = {distance * cos_degrees(angle), 0, distance * sin_degrees(angle)};
  }
  return positions_at(feet, 2, scratch);
}

}  // namespace

LandSurvey::LandSurvey(const Field& height, const Space& space, std::optional<double> sea_level, double scale) {
  constexpr std::size_t enough = 100;
  Scratch scratch;
  const auto survey = [&](const OwnedPositions& places, double above) {
    if (feet.size() >= enough) return;
    feet.clear();
    altitudes.clear();
    const Buffer<> heights = scratch.take(places.size());
    height.sample(places, heights, scratch);
    const Buffer<DVec3> points = points_at(places, scratch);
    for (std::size_t i = 0; i < heights.size(); ++i) {
      if (heights[i] <= above) continue;
      feet.push_back(points[i]);
      altitudes.push_back(heights[i]);
    }
  };
  const double sea = sea_level.value_or(-1e30);
  // The usual places crowd round the origin of an endless world, so they serve only if its land does too.
  if (space.radius == 0 && !space.size)
    survey(places_on_disc(std::clamp(40 * scale, 1e6, limits::coordinate), scratch), sea);
  if (feet.size() < enough) {
    const OwnedPositions usual = survey_places(space, scratch);
    survey(usual, sea);
    if (feet.empty()) survey(usual, -1e30);
  }

  std::vector<float> sorted = altitudes;
  std::ranges::sort(sorted);
  constexpr std::size_t steps = 64;
  quantiles_.resize(steps + 1);
  for (std::size_t i = 0; i <= steps; ++i) {
    quantiles_[i] = sorted[i * (sorted.size() - 1) / steps];
    if (i > 0)
      quantiles_[i] = std::max(quantiles_[i], quantiles_[i - 1] + 1e-3F + 1e-6F * std::fabs(quantiles_[i - 1]));
  }
}

double LandSurvey::altitude_at(double share) const {
  if (share <= 0) return quantiles_.front() + share * relief();
  if (share >= 1) return quantiles_.back() + (share - 1) * relief();
  const double place = share * static_cast<double>(quantiles_.size() - 1);
  const auto step = static_cast<std::size_t>(place);
  return mix(double{quantiles_[step]}, double{quantiles_[step + 1]}, place - static_cast<double>(step));
}

float LandSurvey::share_below(float altitude, std::size_t& step) const {
  const float range = quantiles_.back() - quantiles_.front();
  if (altitude <= quantiles_.front()) return (altitude - quantiles_.front()) / range;
  if (altitude >= quantiles_.back()) return 1 + (altitude - quantiles_.back()) / range;
  if (altitude < quantiles_[step] || altitude >= quantiles_[step + 1])
    step = static_cast<std::size_t>(std::ranges::upper_bound(quantiles_, altitude) - quantiles_.begin()) - 1;
  const float within = (altitude - quantiles_[step]) / (quantiles_[step + 1] - quantiles_[step]);
  return (static_cast<float>(step) + within) / static_cast<float>(quantiles_.size() - 1);
}

}  // namespace knoll
