#include "field/positions.hpp"

#include <algorithm>

namespace knoll {

std::span<double> OwnedPositions::allocate(std::size_t axis, std::size_t count, Scratch& scratch) {
  storage[axis] = scratch.take<double>(count);
  axes[axis] = storage[axis];
  return storage[axis];
}

OwnedPositions to_points(const Positions& positions, Scratch& scratch) {
  OwnedPositions points{{.dimensions = positions.dimensions, .row_length = positions.row_length}};
  std::size_t repeats = 1;
  for (std::size_t axis = 0; axis < positions.dimensions; ++axis) {
    const std::span<const double> source = positions.axes[axis];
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

OwnedPositions positions_at(std::span<const DVec3> points, std::size_t dimensions, Scratch& scratch) {
  OwnedPositions positions{{.dimensions = dimensions}};
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    const int world_axis = static_cast<int>(dimensions == 2 ? 2 * axis : axis);
    std::ranges::transform(points, positions.allocate(axis, points.size(), scratch).begin(),
                           [world_axis](const DVec3& point) { return point[world_axis]; });
  }
  return positions;
}

OwnedPositions unscaled_positions(std::span<const DVec3> points, double scale, std::size_t dimensions,
                                  Scratch& scratch) {
  const Buffer<DVec3> unscaled = scratch.take<DVec3>(points.size());
  std::ranges::transform(points, unscaled.begin(), [&](const DVec3& point) { return point / scale; });
  return positions_at(unscaled, dimensions, scratch);
}

OwnedPositions shifted(const Positions& positions, std::size_t axis, double distance, Scratch& scratch) {
  OwnedPositions moved{positions};
  const std::span<const double> source = positions.axes[axis];
  const std::span<double> target = moved.allocate(axis, source.size(), scratch);
  for (std::size_t i = 0; i < source.size(); ++i) target[i] = source[i] + distance;
  return moved;
}

}  // namespace knoll
