#include "mesh/simplify.hpp"

#include <bit>
#include <limits>

#include "base/assert.hpp"
#include "mesh/grid_mesh.hpp"
#include "mesh/simplify_parts.hpp"
#include "mesh/simplify_queue.hpp"

namespace knoll {
namespace {

/// Replaces the height of a sample that is no longer a candidate for insertion. Candidates are called open.
constexpr float closed = std::numeric_limits<float>::quiet_NaN();

std::uint32_t index_of(GridPoint point, const Grid<float>& heights) {
  return static_cast<std::uint32_t>(point.row * static_cast<int>(heights.width) + point.column);
}

/// Triangulates the samples that are held as vertices, and closes them and the borders.
Delaunay start(const Grid<float>& heights, std::span<const SampleConstraint> holds, std::span<float> open) {
  std::ranges::copy(heights.values, open.begin());
  std::ranges::fill(open.first(heights.width), closed);
  std::ranges::fill(open.subspan(heights.values.size() - heights.width), closed);
  // Vertices are inserted from coarse to fine. In row order, each insertion would rebuild a long fan of triangles.
  std::array<std::vector<GridPoint>, 16> levels;
  for (std::size_t row = 0; row < heights.rows; ++row) {
    const std::size_t first = row * heights.width;
    open[first] = open[first + heights.width - 1] = closed;
    for (std::size_t column = 0; column < heights.width; ++column) {
      if (holds[first + column] != SampleConstraint::vertex) continue;
      if ((column == 0 || column + 1 == heights.width) && (row == 0 || row + 1 == heights.rows)) continue;
      open[first + column] = closed;
      levels[levels.size() - 1 - static_cast<std::size_t>(std::countr_zero(column | row))].push_back(
          {static_cast<std::int16_t>(column), static_cast<std::int16_t>(row)});
    }
  }
  Delaunay mesh(heights.width, heights.rows);
  std::uint32_t near = 0;
  for (const std::vector<GridPoint>& level : levels) {
    for (const GridPoint point : level) near = mesh.insert(point, near).back();
  }
  return mesh;
}

void refine(Delaunay& mesh, const HeightGrid& relief, double max_error, std::span<float> open) {
  const ErrorContext context{relief, max_error, open};
  const auto worst_sample_of = relief.is_bent() ? bent_worst_sample : flat_worst_sample;
  RefinementQueue queue(relief.heights.width, relief.heights.rows);
  const auto measure = [&](std::uint32_t triangle) {
    queue.set(triangle, mesh[triangle], worst_sample_of(context, mesh[triangle]));
  };
  for (std::uint32_t triangle = 0; triangle < mesh.size(); ++triangle) measure(triangle);
  while (const std::optional<RefinementQueue::Need> need = queue.pop()) {
    const auto [triangle, sample] = *need;
    float& height = open[index_of(sample, relief.heights)];
    std::span<const std::uint32_t> made;
    if (!std::isnan(height)) {
      height = closed;
      made = mesh.insert(sample, triangle);
    }
    for (const std::uint32_t other : made) measure(other);
    // On a planet a triangle's worst sample may lie outside it in columns and rows. The triangle can then survive the
    // insertion, and must be measured again.
    if (relief.is_bent() && std::ranges::find(made, triangle) == made.end()) measure(triangle);
  }
}

/// Both diagonals of a cell are Delaunay. Where a triangle is half of a cell whose four corners are vertices, this
/// returns the half that has the same diagonal as the full mesh.
GridTriangle recut(const Delaunay& mesh, std::uint32_t number, const HeightGrid& relief) {
  const GridTriangle& triangle = mesh[number];
  const auto apart = [](GridPoint a, GridPoint b) { return std::abs(a.column - b.column) + std::abs(a.row - b.row); };
  const std::array lengths{apart(triangle[0], triangle[1]), apart(triangle[1], triangle[2]),
                           apart(triangle[2], triangle[0])};
  if (lengths[0] + lengths[1] + lengths[2] > 4) return triangle;
  const auto edge = static_cast<std::uint32_t>(std::ranges::max_element(lengths) - lengths.begin());
  const GridPoint from = triangle[edge];
  const GridPoint to = triangle[(edge + 1) % 3];
  const GridPoint* across = mesh.opposite(number, edge);
  if (across == nullptr || apart(*across, from) != 1 || apart(*across, to) != 1) return triangle;
  const bool is_falling = (from.column < to.column) == (from.row < to.row);
  const bool should_fall = relief.is_falling(static_cast<std::size_t>(std::min(from.column, to.column)),
                                             static_cast<std::size_t>(std::min(from.row, to.row)));
  return is_falling == should_fall ? triangle : GridTriangle{from, *across, triangle[(edge + 2) % 3]};
}

}  // namespace

bool HeightGrid::is_falling(std::size_t column, std::size_t row) const {
  const Grid<float>& cut = cut_by != nullptr ? *cut_by : heights;
  return is_cut_falling(
      first_column + static_cast<std::int64_t>(column), first_row + static_cast<std::int64_t>(row),
      {cut.at(column, row), cut.at(column + 1, row), cut.at(column, row + 1), cut.at(column + 1, row + 1)});
}

std::vector<std::uint32_t> simplify(const HeightGrid& relief, double max_error, std::span<const SampleConstraint> holds,
                                    Scratch& scratch) {
  const Grid<float>& heights = relief.heights;
  KNOLL_ASSERT(heights.width >= 2 && heights.rows >= 2);
  KNOLL_ASSERT(!relief.is_bent() || relief.points.size() == heights.values.size());
  KNOLL_ASSERT(holds.empty() || holds.size() == heights.values.size());
  const Buffer<SampleConstraint> settled = scratch.take<SampleConstraint>(heights.values.size());
  if (holds.empty()) {
    std::ranges::fill(settled, SampleConstraint::none);
  } else {
    std::ranges::copy(holds, settled.begin());
    settle_ground(relief, settled);
  }
  settle_borders(relief, max_error, settled);

  const Buffer<> open = scratch.take(heights.values.size() + ErrorContext::padding);
  Delaunay mesh = start(heights, settled, open);
  refine(mesh, relief, max_error, open);

  std::vector<std::uint32_t> indices;
  indices.reserve(3 * std::size_t{mesh.size()});
  for (std::uint32_t triangle = 0; triangle < mesh.size(); ++triangle) {
    for (const GridPoint corner : recut(mesh, triangle, relief)) indices.push_back(index_of(corner, heights));
  }
  return indices;
}

}  // namespace knoll
