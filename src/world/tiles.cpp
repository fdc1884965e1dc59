#include "world/tiles.hpp"

#include <fmt/format.h>

#include "base/float_mode.hpp"
#include "base/limits.hpp"
#include "world/compiled.hpp"
#include "world/tile_map.hpp"

namespace knoll {
namespace {

std::uint64_t key_of(cells::Coord cell) { return Random{}.with(cell.x).with(cell.y).bits; }

}  // namespace

const cells::CellMap* cell_map_of(const World& world) {
  return world.compiled().tiles ? &world.compiled().tiles->map() : nullptr;
}

double cell_size_of(const World& world) { return world.settings().tiles->cell_size * world.settings().world_scale; }

cells::Box cells_under(const World& world, const ChartRect& rect) {
  const auto first_from = [&](double place) {
    return -floor_to_int(0.5 - place * world.domain().layout().cell / world.settings().tiles->cell_size);
  };
  return cell_map_of(world)->on_map(
      {{first_from(rect.u.low), first_from(rect.v.low)}, {first_from(rect.u.high), first_from(rect.v.high)}});
}

Status check_cells(const World& world, const cells::Box& box) {
  if (cell_map_of(world) == nullptr) return failure("this world has no cells", R"(only kind = "tiles" has)");
  const double most = limits::coordinate / world.settings().tiles->cell_size;
  for (const std::int64_t place : {box.first.x, box.first.y, box.end.x, box.end.y}) {
    if (std::fabs(static_cast<double>(place)) > most)
      return failure(fmt::format("the cells reach beyond the limit of {:g} m from the origin", limits::coordinate));
  }
  if (std::max(box.size().x, box.size().y) < limits::samples_a_side) return {};
  return failure(fmt::format("{} by {} cells is over the limit of {} a side", box.size().x, box.size().y,
                             limits::samples_a_side - 1),
                 "ask for a smaller area");
}

bool is_cleared(const World& world, cells::Coord cell) { return world.edits().cleared.find(key_of(cell)) != nullptr; }

cells::Layers cells_in(const World& world, const cells::Box& box) {
  const ExactFloatMode mode;
  cells::Layers layers = cell_map_of(world)->read(box);
  if (world.edits().cleared.is_empty()) return layers;
  cells::box_of(layers.cells).for_each([&](cells::Coord cell) {
    if (cells::at(layers.cells, cell) != cells::breakable || !is_cleared(world, box.first + cell)) return;
    cells::at(layers.cells, cell) = cells::open;
    cells::at(layers.resources, cell) = 0;
  });
  return layers;
}

std::vector<NamedGrid> grids_of(const World& world, const ChunkKey& key) {
  if (cell_map_of(world) == nullptr || key.level > 0) return {};
  const cells::Box box = cells_under(world, rect_of(key));
  cells::Layers layers = cells_in(world, box);
  return {{"cells", box.first.x, box.first.y, std::move(layers.cells)},
          {"resources", box.first.x, box.first.y, std::move(layers.resources)}};
}

Result<World> with_clearing(const World& world, const Clearing& clearing) {
  const ExactFloatMode mode;
  const cells::Coord cell{clearing.column, clearing.row};
  if (const Status status = check_cells(world, {cell, cell}); !status) return failure(status);
  const cells::Box box = cells::Box::square(cell, 1);
  if (cell_map_of(world)->on_map(box).is_empty())
    return failure(fmt::format("cell ({}, {}) is outside the map", cell.x, cell.y));
  if (const std::uint8_t value = cells_in(world, box).cells.values[0]; value != cells::breakable) {
    return failure(fmt::format("cell ({}, {}) is {}", cell.x, cell.y, value == cells::open ? "open" : "unbreakable"),
                   "only a breakable cell can be cleared");
  }
  const double size = cell_size_of(world);
  const DVec2 middle = middle_of(cell) * size;
  Edits next = world.edits();
  next.cleared.set(key_of(cell), true);
  next.history.add(clearing, {{{middle.x, 0, middle.y}, size / 2}});
  return world.with(std::move(next));
}

Color cell_color(std::uint8_t value) { return std::array{rgb(0xD5D39B), rgb(0x5F9648), rgb(0x1C3628)}[value]; }

Color resource_color(std::uint8_t number) {
  constexpr std::array colors{rgb(0xF5B82E), rgb(0x4FC3F0), rgb(0xE5503F), rgb(0xB277E8),
                              rgb(0xF2F2F2), rgb(0xF07FB4), rgb(0x3C5FE0), rgb(0x9A5B2A)};
  return colors[(number - 1U) % colors.size()];
}

}  // namespace knoll
