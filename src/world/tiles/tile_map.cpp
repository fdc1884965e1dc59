#include "world/tiles/tile_map.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"
#include "world/domain/bounded_map.hpp"

namespace knoll {

void check_tiles(const Settings& settings, const Recipe& recipe, Diagnostics& faults) {
  const auto refuse = [&](const std::string& key, std::string message, std::string hint) {
    if (!recipe.has({{key}})) return;
    faults.push_back({.message = std::move(message), .hint = std::move(hint), .path = {{key}}, .about_key = true});
  };
  if (settings.kind != Kind::tiles)
    return refuse("tiles", "this kind of world has no tiles", R"(remove the table, or write kind = "tiles")");
  for (const std::string key : {"lanes", "towns"}) {
    refuse(key, fmt::format("'{}' would run through the cells of a tile map, which know nothing of them", key),
           "remove them; [[tiles.marks]] can clear a road or a square");
  }
  if (settings.tiles->cell_size < settings.spacing / 8) {
    faults.push_back(
        {.message = "'cell_size' is under an eighth of the 'spacing', so a chunk would hold too many cells",
         .hint = fmt::format("make 'spacing' at most {:g}", 8 * settings.tiles->cell_size),
         .path = cells::tiles_path("cell_size")});
  }
}

std::unique_ptr<HeightDomain> tiles_domain(Settings& settings, Scale scale, const Recipe& recipe, Diagnostics& faults) {
  if (!settings.size) return make_plane(settings.spacing, scale);
  constexpr std::int64_t most_tiles = 1024;
  const DVec2 wanted(settings.size->x, settings.size->z);
  const TileSettings& own = *settings.tiles;
  const double tile = own.cell_size * own.tile_size;
  const std::int64_t most = std::min<std::int64_t>(most_tiles, (limits::samples_a_side - 1) / own.tile_size);
  cells::Coord tiles = cells::tiles_in(wanted, own);
  if (std::max(tiles.x, tiles.y) > most) {
    faults.push_back({.message = fmt::format("'size' is {} by {} tiles, over the limit of {} tiles or {} cells a side",
                                             tiles.x, tiles.y, most_tiles, limits::samples_a_side - 1),
                      .hint = "make it smaller, or leave it out for an endless map",
                      .path = {{"size"}}});
    tiles = {2, 2};
  } else if (length(to_vector(tiles) * tile - wanted) > 1e-6 * tile) {
    faults.push_back({.message = fmt::format("'size' is not whole tiles of {:g} m, and is taken as [{:g}, {:g}]", tile,
                                             static_cast<double>(tiles.x) * tile, static_cast<double>(tiles.y) * tile),
                      .hint = "a tile is 'tile_size' times 'cell_size'",
                      .path = {{"size"}},
                      .severity = Severity::warning});
  }
  // With whole samples to a tile, both sides of the ground end where the cells do.
  settings.spacing = tile / std::max(std::floor(tile / settings.spacing + 0.5), 1.0);
  settings.size = Axes{static_cast<double>(tiles.x) * tile, 0, static_cast<double>(tiles.y) * tile};
  return bounded_map(settings, scale, recipe, {}, faults);
}

std::vector<MaterialSettings> default_tile_materials() {
  return {{.name = "forest floor", .tint = rgb(0x3D3A24)},
          {.name = "grass", .where = {.mask = {.field = "open"}, .mask_noise = 0.4, .noise_scale = 12}},
          {.name = "dirt", .where = {.mask = {.field = "trails"}, .mask_noise = 0.6, .noise_scale = 12}}};
}

bool is_cleared_at(const cells::CellMap& map, const Ground& ground, const DVec3& point) {
  if (ground.edits().cleared.is_empty()) return false;
  const DVec3 place = ground.domain().scale().to_recipe(point) / map.design().settings.cell_size;
  return ground.edits().cleared.find(cell_key(cells::cell_at({place.x, place.z}))) != nullptr;
}

cells::Box cells_under(const cells::CellMap& map, const Domain& domain, const ChartRect& rect) {
  // The first cell whose centre is at or after `place`. This is ceil(x - 0.5), written as -floor(0.5 - x).
  const auto first_from = [&](double place) {
    return -floor_to_int(0.5 - place * domain.cell() / map.design().settings.cell_size);
  };
  return map.on_map(
      {{first_from(rect.u.low), first_from(rect.v.low)}, {first_from(rect.u.high), first_from(rect.v.high)}});
}

cells::Layers read_cells(const cells::CellMap& map, const Edits& edits, const cells::Box& box) {
  cells::Layers layers = map.read(box);
  if (edits.cleared.is_empty()) return layers;
  cells::box_of(layers.cells).for_each([&](cells::Coord cell) {
    if (cells::at(layers.cells, cell) != cells::breakable || edits.cleared.find(cell_key(box.first + cell)) == nullptr)
      return;
    cells::at(layers.cells, cell) = cells::open;
    cells::at(layers.resources, cell) = 0;
  });
  return layers;
}

std::vector<NamedGrid> cell_grids(const cells::CellMap& map, const Ground& ground, const ChunkKey& key) {
  const cells::Box box = cells_under(map, ground.domain(), ground.domain().cells_of(key));
  cells::Layers layers = read_cells(map, ground.edits(), box);
  return {{"cells", box.first.x, box.first.y, std::move(layers.cells)},
          {"resources", box.first.x, box.first.y, std::move(layers.resources)}};
}

}  // namespace knoll
