#pragma once

#include <functional>

#include "mesh/morph.hpp"

namespace knoll {

/// Whether the cell of a coarse grid at a column and row is cut from north-west to south-east.
using CellCut = std::function<bool(std::size_t column, std::size_t row)>;

/// The place of each vertex of a square grid, `cells` wide, on the grid of every second vertex. If the grid is flat and
/// the edge of a map may have made some of its cells narrower, `uneven` has its positions.
std::vector<MeshPlace> grid_places(std::size_t cells, const CellCut& is_falling, std::span<const Vec3> uneven = {});

/// The skirts of a chunk's square grid that is `cells` wide.
std::vector<Skirt> grid_skirts(const ChunkKey& key, std::size_t cells);

}  // namespace knoll
