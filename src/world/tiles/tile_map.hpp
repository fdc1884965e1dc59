// A map of cells laid over a height field: its fields, and the objects in its cells.
#pragma once

#include <memory>

#include "cells/cell_map.hpp"
#include "world/domain/height_domain.hpp"
#include "world/ground/ground.hpp"
#include "world/settings/recipe.hpp"

namespace knoll {

/// Reports what a tile map cannot have, and a `[tiles]` table in a world of another kind.
void check_tiles(const Settings& settings, const Recipe& recipe, Diagnostics& faults);

/// Makes the domain of a tile map. If the map is bounded, `size` is rounded to whole tiles.
std::unique_ptr<HeightDomain> tiles_domain(Settings& settings, Scale scale, const Recipe& recipe, Diagnostics& faults);

/// The materials for a tile map whose recipe lists none.
std::vector<MaterialSettings> default_tile_materials();

/// Defines the fields `open`, `breakable`, `unbreakable`, `resources` and `trails`, which run from 0 to 1.
void define_cell_fields(const std::shared_ptr<const cells::CellMap>& map, FieldCompiler& fields);

/// Adds a rule for each model that stands in a map's cells, and last the rule of the players' starts.
void add_cell_rules(const std::shared_ptr<const cells::CellMap>& map, const Land& land, const Scale& scale,
                    FieldCompiler& fields, std::vector<ObjectRule>& rules);

/// A cell's key in `Edits::cleared`.
inline std::uint64_t cell_key(cells::Coord cell) { return Random{}.with(cell.x).with(cell.y).bits; }

/// Whether a game has cleared the cell under a point, which is in game metres.
bool is_cleared_at(const cells::CellMap& map, const Ground& ground, const DVec3& point);

/// The cells whose middles lie in a rectangle, and on the map.
cells::Box cells_under(const cells::CellMap& map, const Domain& domain, const ChartRect& rect);

/// The cells of a box, in which those that a game has cleared are open.
cells::Layers read_cells(const cells::CellMap& map, const Edits& edits, const cells::Box& box);

/// The grids `cells` and `resources` of a finest chunk.
std::vector<NamedGrid> cell_grids(const cells::CellMap& map, const Ground& ground, const ChunkKey& key);

}  // namespace knoll
