#pragma once

// The files that a world with cells adds to a bake.

#include <functional>
#include <string>
#include <vector>

#include "io/json.hpp"
#include "world/world.hpp"

namespace knoll {

struct CellFile {
  std::string name;
  std::function<Result<std::string>()> encode;
};

/// Empty if the world has no cells. The files must be encoded in order, and all three arguments must outlive them.
std::vector<CellFile> cell_files(const World& world, const Atlas& atlas, const Jobs& jobs);

/// Whether the middle of any cell is in an atlas.
bool holds_cells(const World& world, const Atlas& atlas);

/// Estimates the bytes of memory that the cell files need. Fails if the atlas has no cells, or too many.
Result<double> estimate_cell_files(const World& world, const Atlas& atlas);

/// The `cells` member of world.json. Null if the atlas holds no cells.
Json cells_json(const World& world, const Atlas& atlas);

}  // namespace knoll
