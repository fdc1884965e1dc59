#pragma once

#include <atomic>
#include <cstdint>

#include "cells/repair.hpp"

namespace knoll::cells {

/// The finished cells of a box. Beyond a bounded map they are unbreakable.
struct Layers {
  Bytes cells;
  Bytes resources;
  Bytes trails;
};

/// A map of cells, any part of which can be generated alone. Each tile is made on demand from the design and its
/// position, and recent tiles are cached. Any number of threads may use it.
class CellMap {
 public:
  /// `size` is a bounded map's, in metres. After an error the map is empty.
  CellMap(const TileSettings& settings, std::optional<DVec2> size, Random seed, const Loader& loader,
          Diagnostics& faults);
  CellMap(const CellMap&) = delete;
  CellMap& operator=(const CellMap&) = delete;

  [[nodiscard]] const Design& design() const { return design_; }
  /// The part of a box that is on the map.
  [[nodiscard]] Box on_map(const Box& box) const;
  /// Each player's cell.
  [[nodiscard]] const std::vector<Coord>& starts() const { return starts_; }

  /// These take a tile that is on the map, and need a map that was made without errors.
  [[nodiscard]] std::shared_ptr<const Plan> plan(Coord tile) const;
  [[nodiscard]] std::shared_ptr<const Layers> finished(Coord tile) const;
  /// An open cell of a tile, in map coordinates: the middle of the clearing in its glade, if it has a glade.
  [[nodiscard]] Coord hub(Coord tile) const { return tile * design_.side + repaired(tile)->hub; }
  [[nodiscard]] Layers read(const Box& box) const;
  /// The cells after each of the six stages, and so before any repair.
  [[nodiscard]] std::array<Bytes, 6> stages(const Box& box) const;
  /// How often `finished` has been called. Each call takes a lock that all threads share.
  [[nodiscard]] std::uint64_t tile_reads() const { return tile_reads_; }

 private:
  /// Calls `visit` for each tile that a box of cells overlaps, one square of tiles at a time so that the caches hit.
  void for_each_tile(const Box& box, const std::function<void(Coord)>& visit) const;
  [[nodiscard]] std::shared_ptr<const Sketch> sketch(Coord tile) const;
  [[nodiscard]] Bytes sketch_bits(const Box& box) const;
  [[nodiscard]] std::shared_ptr<const RepairedTile> repaired(Coord tile) const;
  void report_conflicts(Diagnostics& faults) const;

  std::size_t earlier_faults_;
  Design design_;
  Marks marks_;
  std::optional<Maze> maze_;  ///< Empty after an error.
  std::vector<Coord> starts_;
  std::int64_t band_;  ///< Tiles along a side of the squares that `for_each_tile` works through.
  Memo<Coord, Plan> plans_;
  Memo<Coord, Sketch> sketches_;
  Memo<Coord, RepairedTile> repaired_;
  Memo<Coord, Layers> tiles_;
  mutable std::atomic<std::uint64_t> tile_reads_ = 0;
};

}  // namespace knoll::cells
