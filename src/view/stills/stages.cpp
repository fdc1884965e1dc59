#include "view/stills/stages.hpp"

#include <fmt/format.h>

#include "base/float_mode.hpp"
#include "view/stills/contact_sheet.hpp"
#include "world/query/cells.hpp"

namespace knoll {
namespace {

using cells::Coord;

/// The tile of the first mark on the map, so that every stage has something to show, or else the tile of the first
/// start.
Coord tile_to_show(const cells::Design& design) {
  for (const TileMark& mark : design.settings.marks) {
    const DVec2 place = mark.points.empty() ? DVec2(mark.position.x, mark.position.z)
                                            : DVec2(mark.points[0].front(), mark.points[0].back());
    const Coord tile = cells::cell_at(place / design.settings.cell_size) / design.side;
    if (design.has(tile)) return tile;
  }
  return design.starts.empty() ? Coord{} : design.starts.front();
}

}  // namespace

Result<Image> stages_strip(const World& world, std::size_t pixels) {
  constexpr std::size_t most_pixels = 2048;
  if (const Status status = check_cells(world, {}); !status) return failure(status);
  if (pixels > most_pixels)
    return failure(fmt::format("a stage's picture is over the limit of {} pixels a side", most_pixels));
  const ExactFloatMode mode;
  const cells::CellMap& map = *cell_map_of(world);
  const cells::Box tile = cells::Box::square(tile_to_show(map.design()) * map.design().side, map.design().side);
  const cells::Box box = tile.grown(map.design().side / 4);
  const std::array stages = map.stages(box);
  const cells::Layers finished = map.read(box);

  std::vector<LabelledImage> pictures;
  pictures.reserve(stage_names.size());
  for (std::size_t stage = 0; stage < stage_names.size(); ++stage) {
    Image picture(pixels, pixels, 3);
    cells::box_of(picture).for_each([&](Coord pixel) {
      const Coord cell = pixel * box.size().x / static_cast<std::int64_t>(pixels);
      const bool is_last = stage + 1 == stage_names.size();
      const std::uint8_t resource = is_last ? cells::at(finished.resources, cell) : 0;
      const Color color = resource > 0 ? resource_color(resource)
                                       : cell_color(cells::at(is_last ? finished.cells : stages[stage], cell));
      const bool is_on_map = !map.on_map(cells::Box::square(box.first + cell, 1)).is_empty();
      const double light = tile.contains(box.first + cell) ? 1 : (is_on_map ? 0.6 : 0);
      set_color(picture, static_cast<std::size_t>(pixel.x), static_cast<std::size_t>(pixel.y),
                Vec3(DVec3(color.red, color.green, color.blue) * light), Encoding::linear);
    });
    pictures.push_back({std::move(picture), stage_names[stage]});
  }
  return contact_sheet(pictures, pictures.size());
}

}  // namespace knoll
