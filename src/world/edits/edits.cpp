#include "world/edits/edits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/float_mode.hpp"
#include "world/query/cells.hpp"
#include "world/query/queries.hpp"
#include "world/tiles/tile_map.hpp"

namespace knoll {

Result<World> without_object(const World& world, const Removal& removal, Scratch& scratch) {
  if (Status status = check_points(world, std::span(&removal.position, 1)); !status) return failure(status);
  const double near = world.domain().spacing(0);
  const Result<std::vector<Object>> objects = objects_in(world, {removal.position, DVec2(2 * near)}, {}, scratch);
  if (!objects) return failure(objects);
  const auto found = std::ranges::find(*objects, removal.id, &Object::id);
  if (found == objects->end()) {
    return failure(fmt::format("there is no object {:016x} at that position", removal.id),
                   "give the id and the position that it came with; it may be gone already");
  }
  Edits next = world.edits();
  next.removed.set(removal.id, true);
  return world.with(std::move(next))
      .logged(Removal{removal.id, found->position}, {{world.domain().anchor(found->position), 0, Effect::removes}});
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
  next.cleared.set(cell_key(cell), true);
  return world.with(std::move(next)).logged(clearing, {{{middle.x, 0, middle.y}, size / 2, Effect::removes}});
}

}  // namespace knoll
