#pragma once

// Sheets that are evenly spaced in the map coordinates of an Area. They have no limit on their size.

#include "world/domain.hpp"

namespace knoll {

/// The last column and row lie exactly on the edges of the area, so sheets over areas that touch share their samples.
Sheet flat_map_sheet(const Area& area, std::size_t width, std::size_t rows, double world_scale);

/// `radius` is in the recipe's metres.
Sheet round_map_sheet(const Area& area, std::size_t width, std::size_t rows, double radius, double world_scale);

}  // namespace knoll
