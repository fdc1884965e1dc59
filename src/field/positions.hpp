#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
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
  /// If not 0, the points form whole rows of this length, each near the row before. This is a hint that makes sampling
  /// faster, and does not change the values.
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

/// A list of some of the samples, by their indices.
OwnedPositions picked(const Positions& positions, std::span<const std::uint32_t> indices, Scratch& scratch);

/// Converts points of the world to Positions. In two dimensions Y is dropped.
OwnedPositions positions_at(std::span<const DVec3> points, std::size_t dimensions, Scratch& scratch);

/// Converts each sample to a point of the world. In two dimensions Y is 0.
Buffer<DVec3> points_at(const Positions& positions, Scratch& scratch);

/// The same samples, `distance` further along an axis. It borrows the other axes.
OwnedPositions shifted(const Positions& positions, std::size_t axis, double distance, Scratch& scratch);

/// Reorders x, y and z to match the axes of Positions: (x, z, y) in two dimensions, and (x, y, z) in three.
inline std::array<double, 3> per_axis(const Axes& axes, std::size_t dimensions) {
  return dimensions == 2 ? std::array{axes.x, axes.z, axes.y} : std::array{axes.x, axes.y, axes.z};
}

}  // namespace knoll
