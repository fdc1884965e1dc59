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

/// A surface through a grid's samples. Positions are columns and rows, and are held within one sample of the grid.
class Spline {
 public:
  Spline(const Grid<float>& samples, Edges edges);

  [[nodiscard]] float at(double column, double row, Interpolation how) const;
  /// Every combination, with the columns varying fastest, and the same bits as `at` gives.
  void on_grid(std::span<const double> columns, std::span<const double> rows, Interpolation how, std::span<float> out,
               Scratch& scratch) const;

 private:
  Grid<float> padded_;
};

}  // namespace knoll::imagery
