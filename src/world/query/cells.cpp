#include "world/query/cells.hpp"

#include <fmt/format.h>

#include "base/assert.hpp"
#include "base/float_mode.hpp"
#include "base/limits.hpp"
#include "world/stages.hpp"
#include "world/tiles/tile_map.hpp"

namespace knoll {

const cells::CellMap* cell_map_of(const World& world) { return world.compiled().shape.cells.get(); }

double cell_size_of(const World& world) { return world.scale().to_game(world.settings().tiles->cell_size); }

cells::Box cells_under(const World& world, const ChartRect& rect) {
  KNOLL_ASSERT(cell_map_of(world) != nullptr);
  return cells_under(*cell_map_of(world), world.domain(), rect);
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

cells::Layers cells_in(const World& world, const cells::Box& box) {
  KNOLL_ASSERT(cell_map_of(world) != nullptr);
  const ExactFloatMode mode;
  return read_cells(*cell_map_of(world), world.edits(), box);
}

Color cell_color(std::uint8_t value) { return std::array{rgb(0xD5D39B), rgb(0x5F9648), rgb(0x1C3628)}[value]; }

Color resource_color(std::uint8_t number) {
  constexpr std::array colors{rgb(0xF5B82E), rgb(0x4FC3F0), rgb(0xE5503F), rgb(0xB277E8),
                              rgb(0xF2F2F2), rgb(0xF07FB4), rgb(0x3C5FE0), rgb(0x9A5B2A)};
  return colors[(number - 1U) % colors.size()];
}

}  // namespace knoll
