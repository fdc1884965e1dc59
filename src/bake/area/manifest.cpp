#include "bake/area/manifest.hpp"

#include "bake/engines/engine.hpp"
#include "bake/maps/cell_files.hpp"
#include "base/assert.hpp"
#include "io/json.hpp"
#include "recipe/literal.hpp"

namespace knoll {
namespace {

Json tiles_of(const BakeContext& context, const std::optional<TileGrid>& grid) {
  KNOLL_ASSERT((!grid && !context.tile) || context.options.tile.has_value());
  if (grid)
    return {{"bake", grid->bake}, {"cells", *context.options.tile}, {"columns", grid->columns}, {"rows", grid->rows}};
  if (!context.tile) return {};
  return {{"bake", context.tile->bake},
          {"cells", *context.options.tile},
          {"column", context.tile->column},
          {"row", context.tile->row}};
}

Json size_of(const WorldBounds& bounds) {
  if (bounds.box) return {bounds.box->x, bounds.box->y, bounds.box->z};
  return bounds.size ? Json{bounds.size->x, bounds.size->y} : Json();
}

}  // namespace

std::string manifest_of(const BakeContext& context, const std::vector<BakedFile>& files,
                        const std::optional<TileGrid>& tiles) {
  const World& world = context.world;
  const Atlas& atlas = context.atlas;
  const Atlas& whole = context.tile ? context.tile->whole : atlas;
  const Settings& settings = world.settings();
  const std::optional<double> max_error = context.wants_triangles() ? context.options.max_error : std::nullopt;
  const std::optional<double> sea = world.sea_level();
  const std::optional<std::int64_t> seed = number_of(settings.seed);
  const WorldBounds bounds = world.domain().bounds();
  const Abilities can = world.abilities();
  Json materials = Json::array();
  for (std::size_t i = 0; i < world.palette().size(); ++i) materials.push_back(world.palette().name(i));
  const Json heights{{"min", context.heights.low},
                     {"max", context.heights.high},
                     {"width", atlas.map.width},
                     {"rows", atlas.map.rows}};
  // Adding 0.0 to `max_error` turns -0 into 0.
  const Json manifest{
      {"format", 1},
      {"kind", name_of(settings.kind)},
      {"seed", seed ? Json(*seed) : Json(settings.seed.text)},
      {"target", target_names()[static_cast<std::size_t>(context.options.target)]},
      {"spacing", atlas.map.spacing},
      {"row_spacing",
       !can.is_flat ? atlas.map.spacing : whole.area.down.width() / static_cast<double>(whole.map.rows - 1)},
      {"max_error", max_error ? Json(*max_error + 0.0) : Json()},
      {"origin", json_of(atlas.origin)},
      {"area", {atlas.area.across.low, atlas.area.down.low, atlas.area.across.high, atlas.area.down.high}},
      {"radius", bounds.radius > 0 ? Json(bounds.radius) : Json()},
      {"sea_level", sea ? Json(*sea) : Json()},
      {"size", size_of(bounds)},
      {"height", can.has_maps ? heights : Json()},
      {"terrain", tiles ? Json() : terrain_json(context)},
      {"tiles", tiles_of(context, tiles)},
      {"cells", cells_json(world, atlas)},
      {"materials", materials}};
  return with_listing(manifest, files);
}

}  // namespace knoll
