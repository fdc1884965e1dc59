#include "cells/cell_map.hpp"

#include <fmt/format.h>

#include "base/assert.hpp"

namespace knoll::cells {
namespace {

/// The capacity of a cache: a square of `band` tiles a side, and all the tiles around it that they depend on.
std::size_t room_for(std::int64_t band, const Design& design) {
  const std::int64_t side = band + 2 * (3 + apron_of(design) / design.side);
  return static_cast<std::size_t>(side * side);
}

}  // namespace

CellMap::CellMap(const TileSettings& settings, std::optional<DVec2> size, Random seed, const Loader& loader,
                 Diagnostics& faults)
    : earlier_faults_(faults.size()),
      design_(settings, size, seed, faults),
      marks_(design_, loader, faults),
      band_(std::clamp<std::int64_t>(1024 / design_.side, 8, 32)),
      plans_(room_for(band_, design_)),
      sketches_(room_for(band_, design_)),
      repaired_(room_for(band_, design_)),
      tiles_(room_for(band_, design_)) {
  if (has_errors({faults.begin() + static_cast<std::ptrdiff_t>(earlier_faults_), faults.end()})) return;
  maze_.emplace(design_, marks_);
  starts_.resize(design_.starts.size());
  std::ranges::transform(design_.starts, starts_.begin(), [&](Coord tile) { return hub(tile); });
  if (!marks_.is_empty()) report_conflicts(faults);
}

void CellMap::report_conflicts(Diagnostics& faults) const {
  std::set<Coord> suspects = marks_.tiles();
  for (const auto& entry : design_.pinned) suspects.insert(entry.first);
  // Templates that are chosen by weight can be anywhere. An endless map is checked only near the origin.
  const Box near = design_.tiles ? Box{{}, *design_.tiles} : Box{}.grown(Maze::block_side);
  near.for_each([&](Coord tile) {
    if (!design_.type_of(tile).marks.empty()) suspects.insert(design_.symmetry.origin_of_tile(tile).place);
  });
  std::set<std::string> blamed;
  for (const Coord tile : suspects) {
    const std::optional<MarkConflict> conflict = marks_.of(tile)->empty() ? std::nullopt : repaired(tile)->conflict;
    if (!conflict) continue;
    const Coord cell = tile * design_.side + conflict->cell;
    const Path author = marks_.author_of(cell);
    if (!blamed.insert(author.text()).second) continue;
    const DVec2 metres = middle_of(cell) * design_.settings.cell_size;
    faults.push_back(
        {.message = fmt::format("'{}' keeps a unit with a 'unit_width' of {} from {} of tile [{}, {}]", author.text(),
                                design_.unit, conflict->goal, tile.x, tile.y),
         .hint = fmt::format("leave a gap that wide, such as at x = {:.12g}, z = {:.12g}", metres.x, metres.y),
         .path = author});
  }
}

Box CellMap::on_map(const Box& box) const {
  if (!maze_) return {};
  return design_.tiles ? box.within({{}, *design_.tiles * design_.side}) : box;
}

void CellMap::for_each_tile(const Box& box, const std::function<void(Coord)>& visit) const {
  const Box tiles = on_map(box).coarsened(design_.side);
  tiles.coarsened(band_).for_each([&](Coord band) { Box::square(band * band_, band_).within(tiles).for_each(visit); });
}

std::shared_ptr<const Plan> CellMap::plan(Coord tile) const {
  KNOLL_ASSERT(maze_.has_value());
  return plans_.get(tile, [&] { return plan_of(design_, *maze_, tile); });
}

std::shared_ptr<const Sketch> CellMap::sketch(Coord tile) const {
  return sketches_.get(tile, [&] {
    const Symmetry::Origin origin = design_.symmetry.origin_of_tile(tile);
    if (origin.place != tile) {
      const auto first = sketch(origin.place);
      return Sketch{origin.turns[0](first->bits), origin.turns[0](first->trails)};
    }
    Plans plans;
    std::size_t next = 0;
    Box::square(tile, 1).grown(1).for_each(
        [&](Coord near) { plans[next++] = design_.has(near) ? plan(near) : nullptr; });
    Sketch made = sketch_of(design_, tile, plans, *marks_.of(tile));
    // In a tile that is its own image, symmetric cells all take the first one's bits, unless another is unbreakable.
    fold(made.bits, origin.turns, [](std::uint8_t own, std::uint8_t other) {
      return (other & ~own & sketched::held_unbreakable) != 0 ? other : own;
    });
    return made;
  });
}

Bytes CellMap::sketch_bits(const Box& box) const {
  Bytes bits = grid_for(box, sketched::beyond_map);
  for_each_tile(box, [&](Coord tile) { paste(sketch(tile)->bits, tile * design_.side, bits, box.first); });
  return bits;
}

std::shared_ptr<const RepairedTile> CellMap::repaired(Coord tile) const {
  return repaired_.get(tile, [&] {
    const Symmetry::Origin origin = design_.symmetry.origin_of_tile(tile);
    if (origin.place != tile) {
      const auto first = repaired(origin.place);
      const Turn& turn = origin.turns[0];
      return RepairedTile{turn(first->cells), turn(first->resources), turn(first->reached),
                          turn(first->hub, Coord{1, 1} * (design_.side - 1)), std::nullopt};
    }
    const Box around = Box::square(tile * design_.side, design_.side).grown(apron_of(design_));
    return repair_tile(design_, tile, *plan(tile), grow(design_, sketch_bits(around)), sketch(tile)->bits, marks_);
  });
}

std::shared_ptr<const Layers> CellMap::finished(Coord tile) const {
  ++tile_reads_;
  return tiles_.get(tile, [&] {
    const Box around = Box::square(tile * design_.side, design_.side).grown(design_.side);
    Bytes cells = grid_for(around, unbreakable);
    Bytes reached = grid_for<std::uint8_t>(around);
    for_each_tile(around, [&](Coord near) {
      const auto own = repaired(near);
      paste(own->cells, near * design_.side, cells, around.first);
      paste(own->reached, near * design_.side, reached, around.first);
    });
    return Layers{without_pockets(cells, reached, *marks_.of(tile)), repaired(tile)->resources, sketch(tile)->trails};
  });
}

Layers CellMap::read(const Box& box) const {
  Layers layers{grid_for(box, unbreakable), grid_for<std::uint8_t>(box), grid_for<std::uint8_t>(box)};
  for_each_tile(box, [&](Coord tile) {
    const auto own = finished(tile);
    for (const auto layer : {&Layers::cells, &Layers::resources, &Layers::trails})
      paste(*own.*layer, tile * design_.side, layers.*layer, box.first);
  });
  return layers;
}

std::array<Bytes, 6> CellMap::stages(const Box& box) const {
  std::array<Bytes, 6> made;
  const Bytes bits = sketch_bits(box);
  for (std::size_t stage = 0; stage < sketched::filled_after.size(); ++stage) {
    made[stage] = bits;
    for (std::uint8_t& cell : made[stage].values) cell = (cell & sketched::filled_after[stage]) != 0 ? breakable : open;
  }
  made[4] = made[5] = grow(design_, sketch_bits(box.grown(apron_of(design_))));
  for (std::uint8_t& cell : made[4].values) cell = std::min(cell, breakable);
  return made;
}

}  // namespace knoll::cells
