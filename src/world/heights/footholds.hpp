#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "world/domain/height_domain.hpp"

namespace knoll {

/// The corners of the triangle that an object stands on, which simplification must keep. There is one mask for each
/// diagonal along which the cell may be cut; see `is_cut_falling`. Bits 0 to 3 are the north-west, north-east,
/// south-west and south-east corners.
struct Foothold {
  std::int32_t column = 0;
  std::int32_t row = 0;
  std::uint8_t if_falling = 0;
  std::uint8_t if_rising = 0;
};

/// A foothold that keeps a single vertex.
constexpr Foothold vertex_foothold(std::int32_t column, std::int32_t row) { return {column, row, 1, 1}; }

/// The footholds of the objects that are on a sheet or within one cell of it, sorted by column.
std::vector<Foothold> footholds_on(const HeightDomain& domain, const Sheet& sheet, std::span<const Object> objects,
                                   Scratch& scratch);

/// The footholds for each of several sheets. A vertex on a shared edge that one sheet keeps is kept by all of them.
std::vector<std::vector<Foothold>> footholds_on(const HeightDomain& domain, std::span<const Sheet> sheets,
                                                std::span<const Object> objects, Scratch& scratch);

}  // namespace knoll
