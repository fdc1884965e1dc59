#include "field/positions.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace knoll {

std::span<double> OwnedPositions::allocate(std::size_t axis, std::size_t count, Scratch& scratch) {
  KNOLL_ASSERT(axis < storage.size());
  storage[axis] = scratch.take<double>(count);
  axes[axis] = storage[axis];
  return storage[axis];
}

OwnedPositions to_points(const Positions& positions, Scratch& scratch) {
  OwnedPositions points{{.dimensions = positions.dimensions,
                         .row_length = positions.is_grid ? positions.axes[0].size() : positions.row_length}};
  std::size_t repeats = 1;
  for (std::size_t axis = 0; axis < positions.dimensions; ++axis) {
    const std::span<const double> source = positions.axes[axis];
    KNOLL_ASSERT(positions.is_grid || source.size() == positions.size());
    const std::span<double> target = points.allocate(axis, positions.size(), scratch);
    for (auto next = target.begin(); next != target.end();) {
      if (repeats == 1) {
        next = std::copy(source.begin(), source.end(), next);
      } else {
        for (const double coordinate : source) next = std::fill_n(next, repeats, coordinate);
      }
    }
    if (positions.is_grid) repeats *= source.size();
  }
  return points;
}

OwnedPositions picked(const Positions& positions, std::span<const std::uint32_t> indices, Scratch& scratch) {
  OwnedPositions some{{.dimensions = positions.dimensions}};
  std::uint32_t repeats = 1;
  for (std::size_t axis = 0; axis < positions.dimensions; ++axis) {
    const std::span<const double> source = positions.axes[axis];
    const auto count = static_cast<std::uint32_t>(source.size());
    std::ranges::transform(indices, some.allocate(axis, indices.size(), scratch).begin(),
                           [&](std::uint32_t i) { return source[positions.is_grid ? i / repeats % count : i]; });
    if (positions.is_grid) repeats *= count;
  }
  return some;
}

OwnedPositions positions_at(std::span<const DVec3> points, std::size_t dimensions, Scratch& scratch) {
  KNOLL_ASSERT(dimensions == 2 || dimensions == 3);
  OwnedPositions positions{{.dimensions = dimensions}};
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    const int world_axis = static_cast<int>(dimensions == 2 ? 2 * axis : axis);
    std::ranges::transform(points, positions.allocate(axis, points.size(), scratch).begin(),
                           [world_axis](const DVec3& point) { return point[world_axis]; });
  }
  return positions;
}

Buffer<DVec3> points_at(const Positions& positions, Scratch& scratch) {
  Buffer<DVec3> points = scratch.take<DVec3>(positions.size());
  const auto& [first, second, third] = positions.axes;
  const bool is_flat = positions.dimensions == 2;
  if (!positions.is_grid) {
    for (std::size_t i = 0; i < points.size(); ++i)
      points[i] = is_flat ? DVec3(first[i], 0, second[i]) : DVec3(first[i], second[i], third[i]);
    return points;
  }
  for (std::size_t row = 0, i = 0; i < points.size(); ++row) {
    const double y = is_flat ? 0 : second[row % second.size()];
    const double z = is_flat ? second[row] : third[row / second.size()];
    for (const double x : first) points[i++] = {x, y, z};
  }
  return points;
}

OwnedPositions shifted(const Positions& positions, std::size_t axis, double distance, Scratch& scratch) {
  OwnedPositions moved{positions};
  const std::span<const double> source = positions.axes[axis];
  const std::span<double> target = moved.allocate(axis, source.size(), scratch);
  for (std::size_t i = 0; i < source.size(); ++i) target[i] = source[i] + distance;
  return moved;
}

}  // namespace knoll
