// The cells of tile maps.

#include "base/assert.hpp"
#include "world/query/cells.hpp"

#include <fmt/format.h>

#include "capi/handles.hpp"
#include "world/edits/edits.hpp"

using namespace knoll;
using namespace knoll::capi;

static_assert(KNOLL_CELL_OPEN == cells::open && KNOLL_CELL_BREAKABLE == cells::breakable &&
              KNOLL_CELL_UNBREAKABLE == cells::unbreakable);

knoll_status knoll_world_get_cells_info(const knoll_world* world, knoll_cells_info* info, size_t size) {
  return guarded([&] {
    const World& own = checked_handle(world).live->unedited();
    const Output output(info, size, "info");
    if (cell_map_of(own) == nullptr) return KNOLL_NONE;
    const cells::Design& design = cell_map_of(own)->design();
    const cells::Coord extent = design.tiles.value_or(cells::Coord{}) * design.side;
    output.put({.cell_size = cell_size_of(own),
                .width = static_cast<std::uint32_t>(extent.x),
                .rows = static_cast<std::uint32_t>(extent.y),
                .tile_size = static_cast<std::uint32_t>(design.side),
                .unit_width = static_cast<std::uint32_t>(design.unit),
                .resource_count = static_cast<std::uint32_t>(design.settings.resources.size()),
                .padding = 0});
    return KNOLL_OK;
  });
}

knoll_status knoll_world_resource_name(const knoll_world* world, uint32_t number, const char** name) {
  return guarded([&] {
    const World& own = checked_handle(world).live->unedited();
    unwrap(check_cells(own, {}));
    const std::vector<TileResource>& resources = cell_map_of(own)->design().settings.resources;
    if (number < 1 || number > resources.size())
      refuse(fmt::format("there is no resource {}", number), fmt::format("they run from 1 to {}", resources.size()));
    non_null(name, "name") = resources[number - 1].name.c_str();
  });
}

knoll_status knoll_world_read_cells(const knoll_world* world, int64_t column, int64_t row, uint32_t width,
                                    uint32_t rows, uint8_t* values, uint8_t* resources) {
  return guarded([&] {
    const auto now = checked_handle(world).live->now();
    const cells::Coord first{column, row};
    unwrap(check_cells(*now, {first, first}));
    const cells::Box box{first, first + cells::Coord{width, rows}};
    unwrap(check_cells(*now, box));
    if (box.is_empty()) return;
    check_not_null(values, "values");
    const cells::Layers layers = cells_in(*now, box);
    KNOLL_ASSERT(layers.cells.values.size() <= std::uint64_t{width} * rows);
    std::ranges::copy(layers.cells.values, values);
    if (resources != nullptr) std::ranges::copy(layers.resources.values, resources);
  });
}

knoll_status knoll_world_clear_cell(knoll_world* world, int64_t column, int64_t row, uint32_t* resource) {
  return guarded([&] {
    const cells::Coord cell{column, row};
    cells::Layers before;
    checked_handle(world).live->edit([&](const World& now) {
      unwrap(check_cells(now, {cell, cell}));
      before = cells_in(now, cells::Box::square(cell, 1));
      return before.cells.values[0] == cells::open ? now : unwrap(with_clearing(now, {column, row}));
    });
    if (resource != nullptr) *resource = before.resources.values[0];
    return before.cells.values[0] == cells::open ? KNOLL_NONE : KNOLL_OK;
  });
}

knoll_status knoll_chunk_cells(const knoll_chunk* chunk, knoll_cells* cells, size_t size) {
  return guarded([&] {
    const std::vector<NamedGrid>& grids = checked_handle(chunk).chunk->grids;
    const Output output(cells, size, "cells");
    if (grids.empty() || grids[0].cells.empty()) return KNOLL_NONE;
    KNOLL_ASSERT(grids.size() == 2);
    output.put({.column = grids[0].column,
                .row = grids[0].row,
                .values = grids[0].cells.values.data(),
                .resources = grids[1].cells.values.data(),
                .width = static_cast<std::uint32_t>(grids[0].cells.width),
                .rows = static_cast<std::uint32_t>(grids[0].cells.rows)});
    return KNOLL_OK;
  });
}
