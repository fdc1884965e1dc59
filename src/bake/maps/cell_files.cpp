#include "bake/maps/cell_files.hpp"

#include <fmt/format.h>

#include "base/assert.hpp"
#include "io/codecs/png.hpp"
#include "io/grids/tmx.hpp"
#include "world/query/cells.hpp"

namespace knoll {
namespace {

using cells::Box;
using cells::Coord;

constexpr std::size_t tile_pixels = 16;

const std::vector<TileResource>& resources_of(const World& world) {
  return cell_map_of(world)->design().settings.resources;
}

std::vector<Color> palette_of(const World& world, bool is_for_resources) {
  if (!is_for_resources) return {cell_color(cells::open), cell_color(cells::breakable), cell_color(cells::unbreakable)};
  std::vector<Color> colors(resources_of(world).size() + 1, rgb(0));
  for (std::size_t i = 1; i < colors.size(); ++i) colors[i] = resource_color(static_cast<std::uint8_t>(i));
  return colors;
}

/// Draws the tileset: a plain tile for open ground, a treetop lit from the north-west for each of the two kinds of
/// obstacle, and a gem on a transparent background for each resource.
Image tileset_of(const World& world) {
  Image image(tile_pixels * (3 + resources_of(world).size()), tile_pixels, 4);
  for (std::size_t y = 0; y < image.rows; ++y) {
    for (std::size_t x = 0; x < image.width; ++x) {
      const auto tile = static_cast<std::uint8_t>(x / tile_pixels);
      const DVec2 place = (DVec2(x % tile_pixels, y) + 0.5) * (2.0 / tile_pixels) - 1.0;
      const bool is_gem = tile > cells::unbreakable;
      const Color color = is_gem ? resource_color(static_cast<std::uint8_t>(tile - 2)) : cell_color(tile);
      double light = length(place) < 1.05 ? 1 - 0.13 * (place.x + place.y) : 0.78;
      if (tile == cells::open) light = Random{}.with(x).with(y).between(0.97, 1.03);
      if (is_gem) light = place.x < 0 ? 1 : 0.85;
      const double cover = !is_gem || std::fabs(place.x) + std::fabs(place.y) < 0.95 ? 1 : 0;
      const std::array channels{color.red * light, color.green * light, color.blue * light, cover};
      for (std::size_t i = 0; i < channels.size(); ++i) image.at(x, y, i) = to_byte(static_cast<float>(channels[i]));
    }
  }
  return image;
}

/// The players' starts and the objects that have a footprint, as point objects for Tiled.
std::vector<TiledMap::Point> points_in(const World& world, const Atlas& atlas, const Box& box) {
  std::vector<TiledMap::Point> points;
  Scratch scratch;
  for (std::size_t index = 0; index < world.rules().size(); ++index) {
    const ObjectRule& rule = world.rules()[index];
    if (rule.name != "start" && !rule.footprint) continue;
    std::size_t count = 0;
    for (const Object& object : world.objects(index, atlas.cover.front(), scratch)) {
      points.push_back({fmt::format("{} {}", rule.name, ++count), rule.name,
                        DVec2(object.position.x, object.position.z) / cell_size_of(world) - to_vector(box.first)});
    }
  }
  return points;
}

std::string tmx_of(const World& world, const Atlas& atlas, cells::Layers layers) {
  KNOLL_ASSERT(!layers.cells.empty() && layers.cells.values.size() == layers.resources.values.size());
  const Box box = cells_under(world, atlas.cover.front());
  const DVec2 corner = to_vector(box.first) * cell_size_of(world);
  TiledMap map{.tile_pixels = tile_pixels,
               .tileset_image = "tileset.png",
               .tile_types = {"open", "breakable", "unbreakable"},
               .objects = points_in(world, atlas, box),
               .properties = {{"cell_size", cell_size_of(world)}, {"x", corner.x}, {"z", corner.y}}};
  for (const TileResource& resource : resources_of(world)) map.tile_types.push_back(resource.name);
  // Tiled numbers tiles from 1, and 0 means no tile. The resources follow the three kinds of cell.
  for (std::uint8_t& tile : layers.cells.values) ++tile;
  for (std::uint8_t& tile : layers.resources.values) tile = static_cast<std::uint8_t>(tile > 0 ? tile + 3 : 0);
  map.layers.push_back({"cells", std::move(layers.cells)});
  map.layers.push_back({"resources", std::move(layers.resources)});
  return encode_tmx(map);
}

Result<cells::Layers> gather(const World& world, const Box& box, const Jobs& jobs) {
  const std::int64_t side = std::max<std::int64_t>(512, 8 * cell_map_of(world)->design().side);
  std::vector<Box> pieces;
  box.coarsened(side).for_each([&](Coord piece) { pieces.push_back(Box::square(piece * side, side).within(box)); });
  cells::Layers all{cells::grid_for<std::uint8_t>(box), cells::grid_for<std::uint8_t>(box), {}};
  const Status status = jobs.for_each("Growing", pieces.size(), [&](std::size_t i, Scratch& /*scratch*/) {
    const cells::Layers own = cells_in(world, pieces[i]);
    paste(own.cells, pieces[i].first, all.cells, box.first);
    paste(own.resources, pieces[i].first, all.resources, box.first);
  });
  return status.map([&] { return std::move(all); });
}

}  // namespace

std::vector<CellFile> cell_files(const World& world, const Atlas& atlas, const Jobs& jobs) {
  if (cell_map_of(world) == nullptr) return {};
  // The files are written in order. The first gathers the cells, and the last lets go of them.
  const auto layers = std::make_shared<cells::Layers>();
  const auto first = [&, layers] {
    return gather(world, cells_under(world, atlas.cover.front()), jobs).and_then([&](cells::Layers made) {
      *layers = std::move(made);
      return encode_indexed_png(layers->cells, palette_of(world, false));
    });
  };
  return {{"cells.png", first},
          {"resources.png", [&, layers] { return encode_indexed_png(layers->resources, palette_of(world, true)); }},
          {"tileset.png", [&] { return encode_png(tileset_of(world)); }},
          {"tiles.tmx", [&, layers] { return tmx_of(world, atlas, std::move(*layers)); }}};
}

bool holds_cells(const World& world, const Atlas& atlas) {
  return cell_map_of(world) != nullptr && !cells_under(world, atlas.cover.front()).is_empty();
}

Result<double> estimate_cell_files(const World& world, const Atlas& atlas) {
  if (cell_map_of(world) == nullptr) return 0;
  const Box box = cells_under(world, atlas.cover.front());
  if (box.is_empty()) return failure("the area holds the middle of no cell", "ask for a larger --area");
  return check_cells(world, box).map([&] { return 18 * static_cast<double>(box.size().x * box.size().y); });
}

Json cells_json(const World& world, const Atlas& atlas) {
  if (!holds_cells(world, atlas)) return {};
  const Box box = cells_under(world, atlas.cover.front());
  Names names(resources_of(world).size());
  std::ranges::transform(resources_of(world), names.begin(), &TileResource::name);
  return {{"cell_size", cell_size_of(world)},
          {"column", box.first.x},
          {"row", box.first.y},
          {"width", box.size().x},
          {"rows", box.size().y},
          {"tile_size", world.settings().tiles->tile_size},
          {"unit_width", world.settings().tiles->unit_width},
          {"resources", names}};
}

}  // namespace knoll
