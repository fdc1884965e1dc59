#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "world/domain/height_domain.hpp"

namespace knoll {

/// The corners of a sheet's cell that something stands on, for each way of cutting the cell.
/// Bits 0 to 3 are the north-west, north-east, south-west and south-east corners.
struct Foothold {
  std::int32_t column = 0;
  std::int32_t row = 0;
  std::uint8_t if_falling = 0;
  std::uint8_t if_rising = 0;
};

/// Holds one sample.
constexpr Foothold vertex_foothold(std::int32_t column, std::int32_t row) { return {column, row, 1, 1}; }

/// For the objects on a sheet or within a cell of it, in order of column.
std::vector<Foothold> footholds_on(const HeightDomain& domain, const Sheet& sheet, std::span<const Object> objects,
                                   Scratch& scratch);

/// The same for each of several sheets. Where they meet, a corner that one of them holds is held by all.
std::vector<std::vector<Foothold>> footholds_on(const HeightDomain& domain, std::span<const Sheet> sheets,
                                                std::span<const Object> objects, Scratch& scratch);

}  // namespace knoll
