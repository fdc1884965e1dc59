#pragma once

// A map of cells laid over a height field: its fields, and the objects in its cells.

#include "cells/cell.hpp"
#include "world/world.hpp"

namespace knoll {

namespace cells {
class CellMap;
}

/// Reports what a tile map cannot have, and a `[tiles]` table in a world of another kind.
void check_tiles(const Settings& settings, const Recipe& recipe, Diagnostics& faults);

/// Settles `size`, if there is one, at whole tiles.
std::unique_ptr<Domain> tiles_domain(Settings& settings, const Recipe& recipe, Diagnostics& faults);

/// What a tile map without materials gets.
std::vector<MaterialSettings> usual_tile_materials();

class TileMap {
 public:
  /// Defines the fields that show its cells.
  TileMap(const Settings& settings, FieldCompiler& fields);

  /// Adds its rules to a world's: those of its cells, and last that of the starts.
  void add_rules(const Land& land, FieldCompiler& fields, std::vector<ObjectRule>& rules);

  [[nodiscard]] const cells::CellMap& map() const { return *map_; }
  /// `rule` is a position among the world's.
  [[nodiscard]] bool has_rule(std::size_t rule) const { return rule >= first_rule_; }
  [[nodiscard]] std::vector<Object> objects(const World& world, std::size_t rule, const ChartRect& rect,
                                            Scratch& scratch) const;

 private:
  /// One of the models that the cells of a set draw from.
  struct Entry {
    ScatterRule rule;
    Source weight;
    std::size_t set;  ///< A cell's value, or `unbreakable` plus the number of a resource.
    double jitter;
  };

  /// Of the cells of its set, those that draw an entry.
  [[nodiscard]] std::vector<cells::Coord> drawing(const Entry& entry, const cells::Box& box, Scratch& scratch) const;
  [[nodiscard]] std::vector<Object> starts(const World& world, const ChartRect& rect, Scratch& scratch) const;

  std::shared_ptr<const cells::CellMap> map_;
  std::vector<Entry> entries_;
  std::size_t first_rule_ = 0;
};

/// Gives names to fields from 0 to 1 that follow a map's cells.
void define_cell_fields(const std::shared_ptr<const cells::CellMap>& map, FieldCompiler& fields);

bool is_cleared(const World& world, cells::Coord cell);

/// The grids `cells` and `resources` of a finest chunk, if the world has cells.
std::vector<NamedGrid> grids_of(const World& world, const ChunkKey& key);

}  // namespace knoll
