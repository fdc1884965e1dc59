#include "world/query/field_grid.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/float_mode.hpp"
#include "field/program.hpp"
#include "world/query/queries.hpp"

namespace knoll {
namespace {

/// A grid is sampled in tiles of so many columns and rows, so that the memory in use does not grow with it.
constexpr std::size_t tile_side = 256;

void sample_as_points(const World& world, const Field& field, const PointGrid& grid, std::span<float> out,
                      Scratch& scratch) {
  const auto [columns, layers, rows] = grid.count;
  for (std::size_t first = 0; first < out.size(); first += tile_side * tile_side) {
    const Buffer<DVec3> points = scratch.take<DVec3>(std::min(tile_side * tile_side, out.size() - first));
    for (std::size_t i = first; i < first + points.size(); ++i) {
      points[i - first] = {grid.coordinate(0, i % columns), grid.coordinate(1, i / columns % layers),
                           grid.coordinate(2, i / columns / layers)};
    }
    sample_field(world, field, points, out.subspan(first, points.size()), scratch);
  }
}

/// Samples the horizontal tile whose first column, layer and row are `start`.
void sample_tile(const World& world, const Field& field, const PointGrid& grid, std::array<std::size_t, 3> start,
                 std::span<float> out, Scratch& scratch) {
  const std::array<std::size_t, 3> size{std::min(tile_side, grid.count[0] - start[0]), 1,
                                        std::min(tile_side, grid.count[2] - start[2])};
  OwnedPositions positions{{.dimensions = world.domain().space().dimensions, .is_grid = true}};
  for (std::size_t own = 0; own < positions.dimensions; ++own) {
    const std::size_t axis = positions.dimensions == 2 ? 2 * own : own;
    std::size_t index = start[axis];
    for (double& place : positions.allocate(own, size[axis], scratch))
      place = world.scale().to_recipe(grid.coordinate(static_cast<int>(axis), index++));
  }
  const Buffer<> values = scratch.take(positions.size());
  field.sample(positions, values, scratch);
  for (std::size_t row = 0; row < size[2]; ++row) {
    const std::size_t first = ((start[2] + row) * grid.count[1] + start[1]) * grid.count[0] + start[0];
    std::copy_n(&values[row * size[0]], size[0], &out[first]);
  }
}

}  // namespace

Status check_grid(const World& world, const PointGrid& grid, std::size_t values) {
  const auto [columns, layers, rows] = grid.count;
  const double points = static_cast<double>(columns) * static_cast<double>(layers) * static_cast<double>(rows);
  if (points != static_cast<double>(values)) {
    return failure(fmt::format("the grid has {} by {} by {} points, and there is room for {} values", columns, layers,
                               rows, values));
  }
  if (values == 0) return {};
  const DVec3 last(grid.coordinate(0, columns - 1), grid.coordinate(1, layers - 1), grid.coordinate(2, rows - 1));
  return check_points(world, std::array{grid.origin, last});
}

Status sample_field_grid(const World& world, const Field& field, const PointGrid& grid, std::span<float> out,
                         Scratch& scratch) {
  const ExactFloatMode mode;
  if (Status status = check_grid(world, grid, out.size()); !status || out.empty()) return status;
  const auto [columns, layers, rows] = grid.count;
  if (world.domain().space().radius > 0 || field.program()->reads_traits) {
    sample_as_points(world, field, grid, out, scratch);
    return {};
  }
  for (std::size_t row = 0; row < rows; row += tile_side) {
    for (std::size_t layer = 0; layer < layers; ++layer) {
      for (std::size_t column = 0; column < columns; column += tile_side)
        sample_tile(world, field, grid, {column, layer, row}, out, scratch);
    }
  }
  return {};
}

}  // namespace knoll
