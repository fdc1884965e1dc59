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

/// The bits that `sample_field` gives at those points. Fails unless `out` has a place for each and no more, or for a
/// grid that reaches beyond the limit of coordinates.
Status sample_field_grid(const World& world, const Field& field, const PointGrid& grid, std::span<float> out,
                         Scratch& scratch);

}  // namespace knoll
