#pragma once

#include <optional>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/param.hpp"
#include "field/blend.hpp"
#include "field/field.hpp"

namespace knoll {

struct StrokeSettings {
  Places points = {};
  std::optional<double> radius = {};
  double softness = 0.5;
  double strength = 1;
};

Params describe(StrokeSettings& stroke);

/// The path of a round brush, and what it does to the values under it.
class Stroke {
 public:
  using Point = std::array<double, 3>;

  /// Faults go to `faults`, under `path`.
  Stroke(const StrokeSettings& settings, const Space& space, const Path& path, Diagnostics& faults);

  Blend mode = Blend::replace;
  float value = 1;

  /// Its first point, in the axes of the space's Positions.
  [[nodiscard]] const Point& start() const { return points_.front(); }

  /// Adds balls that hold all that it touches.
  void add_footprint(std::size_t dimensions, std::vector<Ball>& balls) const;

  friend void apply_strokes(std::span<const Stroke> strokes, Batch& batch, std::span<float> values);

 private:
  std::vector<Point> points_;  ///< At least two; joined by straight lines.
  double radius_;
  float softness_;
  float strength_;
};

/// Applies the strokes to `values`, first to last. Segments that do not come near the batch are skipped.
void apply_strokes(std::span<const Stroke> strokes, Batch& batch, std::span<float> values);

}  // namespace knoll
