#pragma once

#include <cstdint>
#include <span>

#include "base/scratch.hpp"
#include "scene/image.hpp"

namespace knoll::imagery {

enum class Interpolation : std::uint8_t { smooth, linear, nearest };

/// What lies beyond an image's edges.
enum class Edges : std::uint8_t {
  extend,  ///< Its slope, for one sample, and then level ground.
  tile,    ///< The opposite edge.
  mirror,  ///< Its reflection about the edge's samples.
  globe,   ///< The opposite edge to east and west, and the far side of each pole.
};

/// An interpolated surface through a grid's samples. Positions are fractional columns and rows, and are clamped to at
/// most one sample outside the grid.
class Spline {
 public:
  Spline(const Grid<float>& samples, Edges edges);

  [[nodiscard]] float at(double column, double row, Interpolation how) const;
  /// Samples every combination of a column and a row, with the columns varying fastest. The values are bit for bit
  /// those that `at` gives.
  void on_grid(std::span<const double> columns, std::span<const double> rows, Interpolation how, std::span<float> out,
               Scratch& scratch) const;

 private:
  Grid<float> padded_;
};

}  // namespace knoll::imagery
