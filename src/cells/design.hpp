#pragma once

#include <map>
#include <optional>

#include "cells/settings.hpp"
#include "cells/symmetry.hpp"

namespace knoll::cells {

/// The values of a grid of marks. Those from `first_resource` on are breakable cells with a resource.
namespace mark {
constexpr std::uint8_t none = 0;
constexpr std::uint8_t open = 1;
constexpr std::uint8_t filled = 2;
constexpr std::uint8_t breakable = 3;
constexpr std::uint8_t unbreakable = 4;
constexpr std::uint8_t first_resource = 5;
}  // namespace mark

/// A type of tile with its defaults filled in.
struct Type {
  std::string name;
  char symbol = 0;
  bool is_base = false;
  double weight = 0;
  double fill = 0;
  double glade = 0;  ///< Its radius in cells.
  double richness = 0;
  Bytes marks = {};  ///< A template's cells, before they are stretched over the tile.
};

/// A tile map's settings, checked against each other.
struct Design {
  /// `size` is a bounded map's, in metres. After an error it is fit only for finding more faults.
  Design(TileSettings read, std::optional<DVec2> size, Random world_seed, Diagnostics& faults);

  [[nodiscard]] bool has(Coord tile) const { return !tiles || Box{{}, *tiles}.contains(tile); }
  [[nodiscard]] const Type& type_of(Coord tile) const;
  [[nodiscard]] bool is_start(Coord tile) const { return std::ranges::count(starts, tile) > 0; }
  /// Whether the layout has an exit in the side whose middle is `knot`. Empty if the layout does not cover that side.
  [[nodiscard]] std::optional<bool> laid_out_exit(Coord knot) const;
  /// A text grid as marks.
  [[nodiscard]] Bytes read_grid(std::string_view text, const Path& path, Diagnostics& faults) const;

  TileSettings settings;
  Random seed;
  std::int64_t side;           ///< Cells along a tile.
  std::int64_t unit;           ///< Cells along a side of the square unit that walks the map.
  std::optional<Coord> tiles;  ///< Across and down a bounded map.
  Symmetry symmetry;
  Rule smooth;
  Rule harden;
  std::vector<Type> types;
  std::vector<Coord> starts;            ///< Each player's tile.
  std::map<Coord, std::size_t> pinned;  ///< Types, by the origin of their tiles.
  std::map<Coord, bool> laid_out;       ///< Exits and walls, by the origin of their knots.
  std::int64_t gate = 0;                ///< Cells across an exit: `unit`, or one more if that centres it.
  double sway = 0;                      ///< How far walls stray from the sides of tiles, in cells.
};

/// How many whole tiles come nearest to a size in metres.
Coord tiles_in(const DVec2& size, const TileSettings& settings);

inline Path tiles_path(std::string_view key) { return Path{{"tiles"}} / key; }

}  // namespace knoll::cells
