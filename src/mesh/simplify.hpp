#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/scratch.hpp"
#include "base/vector.hpp"
#include "scene/image.hpp"

namespace knoll {

/// A grid of ground, of 2 to 16,385 samples a side.
struct HeightGrid {
  const Grid<float>& heights;
  /// Where each sample is, from the centre of a planet. Empty if the grid is flat and evenly spaced.
  std::span<const DVec3> points = {};
  /// The origin that is subtracted from vertices before they become floats, in the coordinates of `point`.
  DVec3 origin{0};
  /// The column and row of the first sample, as `is_cut_falling` counts them.
  std::int64_t first_column = 0;
  std::int64_t first_row = 0;
  /// The heights that choose each cell's diagonal, if they are not `heights` themselves.
  const Grid<float>* cut_by = nullptr;

  [[nodiscard]] bool is_bent() const { return !points.empty(); }
  /// On a flat grid it is the sample's column, height and row.
  [[nodiscard]] DVec3 point(std::size_t column, std::size_t row) const {
    return is_bent() ? points[row * heights.width + column] : DVec3(column, heights.at(column, row), row);
  }
  /// `is_cut_falling` for the cell to the south-east of a sample.
  [[nodiscard]] bool is_falling(std::size_t column, std::size_t row) const;
};

/// A constraint that the simplifier must respect at a sample.
enum class SampleConstraint : std::uint8_t {
  none,
  /// The sample stays a vertex. A triangle of the full mesh whose corners all stay vertices is in the result.
  vertex,
  /// The ground between such samples stays as it is, to float rounding, though a flat stretch loses its inner vertices.
  ground,
};

/// Fewer triangles for a grid, as indices of its samples, by greedy Delaunay insertion (Garland and Heckbert).
///
/// No sample is further than `max_error` from them along its up, even once the vertices are floats. The vertices on a
/// border depend only on that border's own samples and holds, in whichever direction they run, so grids that share a
/// border meet. `holds` is empty, or has an item for each sample.
std::vector<std::uint32_t> simplify(const HeightGrid& relief, double max_error, std::span<const SampleConstraint> holds,
                                    Scratch& scratch);

}  // namespace knoll
