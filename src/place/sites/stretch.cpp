// Measures where a point is along a stretch of a lane, and how far from it.

#include <algorithm>

#include "base/exact.hpp"
#include "place/sites/lane_route.hpp"

namespace knoll {
namespace {

double squared_to_segment(const DVec2& point, const DVec2& from, const DVec2& to) {
  const DVec2 way = to - from;
  const DVec2 offset = point - from;
  const DVec2 apart = offset - way * saturate((offset.x * way.x + offset.y * way.y) / (way.x * way.x + way.y * way.y));
  return dot(apart, apart);
}

}  // namespace

std::size_t Stretch::step_at(double along, double side) {
  return static_cast<std::size_t>(std::clamp(along / side * steps, 0.0, steps - 1.0));
}

double Stretch::value_at(std::span<const double> line, double along, double side) {
  const std::size_t i = step_at(along, side);
  return mix(line[i], line[i + 1], along / side * steps - static_cast<double>(i));
}

Range Stretch::span_near(const Range& along, double side, double reach) const {
  const std::size_t first = step_at(along.low - reach, side);
  const auto [low, high] =
      std::ranges::minmax(std::span(across).subspan(first, step_at(along.high + reach, side) - first + 2));
  // The margin covers rounding.
  return {low - reach - 1e-6, high + reach + 1e-6};
}

std::optional<DVec2> Stretch::distance_and_altitude(const DVec2& point, double side, double reach) const {
  const auto node = [&](std::size_t i) { return DVec2(across[i], static_cast<double>(i) * side / steps); };
  const auto to_step = [&](std::size_t i) { return squared_to_segment(point, node(i), node(i + 1)); };
  const std::size_t own = step_at(point.y, side);
  double squared = to_step(own);
  // The search goes outward, until the way along the corridor alone is too long. The margin covers rounding.
  const auto is_in_reach = [&](std::size_t i) {
    const double along = node(i).y - point.y;
    return along * along < 1.000001 * std::min(squared, reach * reach);
  };
  for (std::size_t i = own; i > 0 && is_in_reach(i); --i) squared = std::min(squared, to_step(i - 1));
  for (std::size_t i = own + 1; i < steps && is_in_reach(i); ++i) squared = std::min(squared, to_step(i));
  const double least = std::sqrt(squared);
  return least < reach ? std::optional(DVec2(least, value_at(altitudes, point.y, side))) : std::nullopt;
}

}  // namespace knoll
