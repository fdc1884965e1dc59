// Chooses the vertices of a border by the Douglas-Peucker algorithm. Every step gives the same bits from either end of
// the border, so two grids that share it choose the same vertices.

#include <tuple>

#include "base/assert.hpp"
#include "base/limits.hpp"
#include "mesh/simplify_parts.hpp"

namespace knoll {
namespace {

/// A run of samples along a border.
struct Stretch {
  std::size_t first;
  std::size_t stride;
  std::size_t cells;

  [[nodiscard]] std::size_t at(std::size_t step) const { return first + step * stride; }
};

/// How far, in cells, rounding to floats can move a vertex sideways. Neighbouring grids may have different origins, so
/// a border allows for the furthest origin possible.
constexpr double shift_in_cells = 2 * float_rounding * limits::samples_a_side;

double flat_error(const HeightGrid& relief, const Stretch& chord, std::size_t step) {
  const auto height = [&](std::size_t at) { return double{relief.heights.values[chord.at(at)]}; };
  const double from_first = (height(0) - height(step)) * static_cast<double>(chord.cells - step);
  const double from_last = (height(chord.cells) - height(step)) * static_cast<double>(step);
  return (std::fabs(from_first + from_last) + std::fabs(height(chord.cells) - height(0)) * shift_in_cells) /
         static_cast<double>(chord.cells);
}

double bent_error(const HeightGrid& relief, const Stretch& chord, std::size_t step) {
  DVec3 from = relief.points[chord.first];
  DVec3 to = relief.points[chord.at(chord.cells)];
  if (std::tie(to.x, to.y, to.z) < std::tie(from.x, from.y, from.z)) std::swap(from, to);
  const DVec3& point = relief.points[chord.at(step)];
  const DVec3 up = unit(point);
  const DVec3 sideways = unit(cross(from, to - from));
  const double cell = length(unit(to) - unit(from)) * length(point) / static_cast<double>(chord.cells);
  const auto altitude = [&](std::size_t at) { return std::fabs(relief.heights.values[chord.at(at)]); };
  const double shift = std::min(shift_in_cells * cell, 4 * float_rounding * length(point)) +
                       2 * float_rounding * std::max(altitude(0), altitude(chord.cells));
  // A chord cannot replace a line of latitude, a pole, or an arc of more than a right angle. Such a chord gets a huge
  // error that peaks in its middle, so that it is split there.
  if (!(std::fabs(dot(sideways, point - from)) < std::min(shift, shift_in_cells * cell) / 16) ||
      std::min({dot(from, to), dot(from, up), dot(to, up)}) <= 0)
    return 1e300 * static_cast<double>(std::min(step, chord.cells - step));

  const DVec3 normal = cross(to - from, sideways);
  return (std::fabs(dot(normal, point - from)) + shift * sum_of_parts(normal)) / std::fabs(dot(normal, up));
}

void settle_border(const HeightGrid& relief, const Stretch& border, double max_error,
                   std::span<SampleConstraint> holds) {
  holds[border.first] = holds[border.at(border.cells)] = SampleConstraint::vertex;
  for (std::size_t start = 0; start < border.cells;) {
    Stretch chord{border.at(start), border.stride, 1};
    while (holds[chord.at(chord.cells)] != SampleConstraint::vertex) ++chord.cells;
    // If samples tie for the worst error, both the first and the last become vertices, so that the result does not
    // depend on the border's direction.
    double worst = max_error;
    std::size_t first = 0;
    std::size_t last = 0;
    for (std::size_t step = 1; step < chord.cells; ++step) {
      const double error = relief.is_bent() ? bent_error(relief, chord, step) : flat_error(relief, chord, step);
      if (error > worst) first = step;
      if (error >= worst) last = step;
      worst = std::max(worst, error);
    }
    if (first == 0) {
      start += chord.cells;
    } else {
      holds[chord.at(first)] = holds[chord.at(last)] = SampleConstraint::vertex;
    }
  }
}

}  // namespace

void settle_borders(const HeightGrid& relief, double max_error, std::span<SampleConstraint> holds) {
  KNOLL_ASSERT(holds.size() == relief.heights.width * relief.heights.rows);
  const std::size_t width = relief.heights.width;
  const std::size_t rows = relief.heights.rows;
  // At a pole a whole row of samples is one point. The next row is kept in full, because a triangle from the pole to a
  // row beyond it could end up vertical.
  for (const auto& [pole, next] : {std::pair<std::size_t, std::size_t>(0, 1), {rows - 1, rows - 2}}) {
    if (relief.point(0, pole) == relief.point(1, pole))
      std::ranges::fill(holds.subspan(next * width, width), SampleConstraint::vertex);
  }
  for (const Stretch& border : {Stretch{0, 1, width - 1}, Stretch{(rows - 1) * width, 1, width - 1},
                                Stretch{0, width, rows - 1}, Stretch{width - 1, width, rows - 1}})
    settle_border(relief, border, std::min(max_error, 1e38), holds);
}

}  // namespace knoll
