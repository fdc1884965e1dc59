#pragma once

// The cells that a designer has forced: by strokes, text grids, images and the templates of tiles.

#include <set>

#include "base/memo.hpp"
#include "cells/design.hpp"
#include "scene/loader.hpp"

namespace knoll::cells {

class Marks {
 public:
  /// The design must outlive the marks.
  Marks(const Design& design, const Loader& loader, Diagnostics& faults);

  [[nodiscard]] bool is_empty() const { return marks_.empty() && !has_templates_; }
  /// Values of `mark`, with each player's copy of every mark. The grid is empty if the tile has none.
  [[nodiscard]] std::shared_ptr<const Bytes> of(Coord tile) const;
  /// 1 in the largest connected area of a tile that marks leave free for a unit, or in all of the largest if they tie.
  /// Exits and glades are placed within this area. The grid is empty if the tile has no marks.
  [[nodiscard]] std::shared_ptr<const Bytes> room_in(Coord tile) const;
  /// The origins, under the map's symmetry, of the tiles that the recipe's list of marks may touch.
  [[nodiscard]] std::set<Coord> tiles() const;
  /// The recipe path of the mark that forced a cell or, if no mark did, of the grid of the tile's type.
  [[nodiscard]] Path author_of(Coord cell) const;

 private:
  struct Mark {
    Box box;
    Bytes grid = {};
    std::vector<Line> stroke = {};
    std::uint8_t value = mark::none;

    [[nodiscard]] std::uint8_t value_at(Coord cell) const;
  };

  [[nodiscard]] Mark read(const TileMark& settings, const Path& path, const Loader& loader, Diagnostics& faults) const;
  [[nodiscard]] std::uint8_t with_copies(const Mark& own, Coord cell) const;
  [[nodiscard]] Bytes draw(Coord tile) const;

  const Design& design_;
  std::vector<Mark> marks_;
  bool has_templates_;
  Memo<Coord, Bytes> drawn_;
  Memo<Coord, Bytes> rooms_;
};

}  // namespace knoll::cells
