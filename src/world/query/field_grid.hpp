#pragma once

#include <array>
#include <span>

#include "world/world.hpp"

namespace knoll {

/// Points along the axes of the world. X varies fastest, then Y, then Z.
struct PointGrid {
  DVec3 origin{0};
  DVec3 step{1};
  std::array<std::size_t, 3> count{1, 1, 1};

  [[nodiscard]] double coordinate(int axis, std::size_t index) const {
    return origin[axis] + step[axis] * static_cast<double>(index);
  }
};

/// Fails unless the grid has exactly `values` points, or if it reaches beyond the coordinate limit.
Status check_grid(const World& world, const PointGrid& grid, std::size_t values);

/// Samples a field on a grid, with the same results as `sample_field`, bit for bit. It fails where `check_grid` does.
Status sample_field_grid(const World& world, const Field& field, const PointGrid& grid, std::span<float> out,
                         Scratch& scratch);

}  // namespace knoll
