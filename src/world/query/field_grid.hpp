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
};

/// Samples a field on a grid, with the same results as `sample_field`, bit for bit. Fails unless `out` has exactly one
/// value for each point, or if the grid reaches beyond the coordinate limit.
Status sample_field_grid(const World& world, const Field& field, const PointGrid& grid, std::span<float> out,
                         Scratch& scratch);

}  // namespace knoll
