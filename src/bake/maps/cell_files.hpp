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

/// None if the world has no cells. All three arguments outlive them.
std::vector<CellFile> cell_files(const World& world, const Atlas& atlas, const Jobs& jobs);

/// Whether the middle of any cell is in an atlas.
bool holds_cells(const World& world, const Atlas& atlas);

/// The bytes of memory that those files take, or why the atlas cannot have them.
Result<double> estimate_cell_files(const World& world, const Atlas& atlas);

/// What world.json says of them, as JSON: null if the atlas holds no cells.
Json cells_json(const World& world, const Atlas& atlas);

}  // namespace knoll
