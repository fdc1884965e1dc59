#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "base/scratch.hpp"
#include "base/values.hpp"
#include "base/vector.hpp"

namespace knoll {

/// Where a field is sampled. In two dimensions the axes are the world's X and Z; in three, X, Y and Z.
struct Positions {
  std::size_t dimensions = 2;
  /// A grid has a sample at every combination of its axes' coordinates, the first axis varying fastest.
  /// Otherwise the axes are equally long, and hold one coordinate for each point.
  bool is_grid = false;
  std::array<std::span<const double>, 3> axes = {};
  /// If not 0, the points are whole rows of this many, each near the row before. It only makes sampling faster.
  std::size_t row_length = 0;

  [[nodiscard]] std::size_t size() const {
    return is_grid ? axes[0].size() * axes[1].size() * (dimensions == 3 ? axes[2].size() : 1) : axes[0].size();
  }
};

/// Positions together with the memory for their coordinates.
struct OwnedPositions : Positions {
  std::array<Buffer<double>, 3> storage = {};

  /// Gives an axis `count` coordinates of its own, for the caller to fill in.
  std::span<double> allocate(std::size_t axis, std::size_t count, Scratch& scratch);
};

/// A copy that lists each sample as a point.
OwnedPositions to_points(const Positions& positions, Scratch& scratch);

/// Points of the world as Positions with so many dimensions.
OwnedPositions positions_at(std::span<const DVec3> points, std::size_t dimensions, Scratch& scratch);

/// The reverse: each sample as a point of the world. In two dimensions its Y is 0.
Buffer<DVec3> points_at(const Positions& positions, Scratch& scratch);

/// The same samples, `distance` further along an axis. It borrows the other axes.
OwnedPositions shifted(const Positions& positions, std::size_t axis, double distance, Scratch& scratch);

/// The numbers for the axes of Positions with so many dimensions.
inline std::array<double, 3> per_axis(const Axes& axes, std::size_t dimensions) {
  return dimensions == 2 ? std::array{axes.x, axes.z, axes.y} : std::array{axes.x, axes.y, axes.z};
}

}  // namespace knoll
