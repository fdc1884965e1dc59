#pragma once

#include <span>

#include "world/query/field_grid.hpp"

namespace knoll {

/// The altitude of a flat world's finest mesh at each point of a grid, in game metres, with all earthworks and edits.
/// At a vertex it has the same bits as the vertex. Beyond the edge of a map it is the altitude of the nearest place on
/// the map. Fails for other worlds, for a grid of several layers, and where `check_grid` does.
Status sample_height_grid(const World& world, const PointGrid& grid, std::span<float> out, Scratch& scratch);

}  // namespace knoll
