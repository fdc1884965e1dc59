#pragma once

// What a world with cells can do. Cell (0, 0) has its north-western corner at the origin.

#include "cells/cell_map.hpp"
#include "world/world.hpp"

namespace knoll {

/// The map as the recipe made it, or null if the world has no cells.
const cells::CellMap* cell_map_of(const World& world);

/// The side of a cell in game metres. The world must have cells.
double cell_size_of(const World& world);

/// The cells of the map whose centres lie in a rectangle. The world must have cells.
cells::Box cells_under(const World& world, const ChartRect& rect);

/// Fails if the world has no cells, or the box is past a limit.
Status check_cells(const World& world, const cells::Box& box);

/// Reads a box of cells, in which those that a game has cleared are open. The box must pass `check_cells`.
cells::Layers cells_in(const World& world, const cells::Box& box);

/// How pictures of a map show a cell's value, and a resource's number from 1.
Color cell_color(std::uint8_t value);
Color resource_color(std::uint8_t number);

}  // namespace knoll
