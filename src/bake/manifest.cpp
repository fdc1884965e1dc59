#include "bake/manifest.hpp"

#include <nlohmann/json.hpp>

#include "bake/engine.hpp"
#include "bake/tile_export.hpp"
#include "io/files.hpp"
#include "recipe/literal.hpp"

namespace knoll {
namespace {

using Json = nlohmann::ordered_json;

Json tiles_of(const Baking& baking, const std::optional<TileGrid>& grid) {
  if (grid)
    return {{"bake", grid->bake}, {"cells", *baking.options.tile}, {"columns", grid->columns}, {"rows", grid->rows}};
  if (!baking.tile) return {};
  return {{"bake", baking.tile->bake},
          {"cells", *baking.options.tile},
          {"column", baking.tile->column},
          {"row", baking.tile->row}};
}

/// As the recipe has it, but in finished metres.
Json size_of(const World& world) {
  const Space space = world.domain().space();
  const double scale = world.settings().world_scale;
  if (space.box) return {space.box->x * scale, space.box->y * scale, space.box->z * scale};
  return space.size ? Json{space.size->x * scale, space.size->y * scale} : Json();
}

/// Null if there is no such member.
const Json& member(const Json& object, const char* key) {
  static const Json none;
  return object.contains(key) ? object[key] : none;
}

}  // namespace

std::string manifest_of(const Baking& baking, const std::vector<std::string>& files,
                        const std::optional<TileGrid>& tiles) {
  const World& world = baking.world;
  const Atlas& atlas = baking.atlas;
  const Atlas& whole = baking.tile ? baking.tile->whole : atlas;
  const Settings& settings = world.settings();
  const std::optional<double> max_error = baking.wants_triangles() ? baking.options.max_error : std::nullopt;
  const std::optional<double> sea = world.sea_level();
  const double curvature = world.domain().curvature();
  const std::optional<DVec3> box = world.domain().space().box;
  Json materials = Json::array();
  for (std::size_t i = 0; i < world.palette().size(); ++i) materials.push_back(world.palette().name(i));
  const Json heights{
      {"min", baking.heights.low}, {"max", baking.heights.high}, {"width", atlas.map.width}, {"rows", atlas.map.rows}};
  const Json manifest{
      {"format", 1},
      {"kind", name_of(settings.kind)},
      {"seed", Json::parse(literal(settings.seed))},
      {"target", target_names()[static_cast<std::size_t>(baking.options.target)]},
      {"spacing", atlas.map.spacing},
      {"row_spacing",
       curvature > 0 || box ? atlas.map.spacing : whole.area.down.width() / static_cast<double>(whole.map.rows - 1)},
      {"max_error", max_error ? Json(*max_error + 0.0) : Json()},
      {"origin", {atlas.origin.x, atlas.origin.y, atlas.origin.z}},
      {"area", {atlas.area.across.low, atlas.area.down.low, atlas.area.across.high, atlas.area.down.high}},
      {"radius", curvature > 0 ? Json(world.domain().space().radius * settings.world_scale) : Json()},
      {"sea_level", sea ? Json(*sea) : Json()},
      {"size", size_of(world)},
      {"height", box ? Json() : heights},
      {"terrain", tiles ? Json() : Json::parse(terrain_json(baking))},
      {"tiles", tiles_of(baking, tiles)},
      {"cells", Json::parse(cells_json(world, atlas))},
      {"materials", materials},
      {"files", files}};
  return manifest.dump(2) + "\n";
}

std::optional<Listing> read_listing(const std::filesystem::path& folder) {
  std::string text = read_file(folder / manifest_name, std::size_t{256} << 20U).value_or("");
  const Json manifest = Json::parse(text, nullptr, false);
  if (!manifest.contains("format") || !manifest.contains("files")) return {};
  const auto text_of = [](const Json& value) { return value.is_string() ? value.get<std::string>() : ""; };
  const auto height = [&](const char* key) {
    const Json& value = member(member(manifest, "height"), key);
    return value.is_number() ? value.get<double>() : 0;
  };
  Listing listing{
      std::move(text), text_of(member(member(manifest, "tiles"), "bake")), {}, {height("min"), height("max")}};
  for (const Json& file : manifest["files"]) {
    if (is_inner_path(text_of(file))) listing.files.push_back(text_of(file));
  }
  return listing;
}

bool is_inner_path(std::string_view name) {
  using namespace std::string_view_literals;
  return !name.empty() && name[0] != '.' && name[0] != '/' && name.find("/.") == std::string_view::npos &&
         name.find_first_of("\\:\0"sv) == std::string_view::npos;
}

}  // namespace knoll
