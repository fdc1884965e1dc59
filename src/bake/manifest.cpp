#include "bake/manifest.hpp"

#include <nlohmann/json.hpp>

#include "bake/tile_export.hpp"
#include "recipe/literal.hpp"

namespace knoll {

std::string manifest_of(const World& world, const Atlas& atlas, const Range& heights, std::optional<double> max_error,
                        const std::vector<std::string>& files) {
  using Json = nlohmann::ordered_json;
  const Settings& settings = world.settings();
  const std::optional<double> sea = world.sea_level();
  const double curvature = world.domain().curvature();
  const std::optional<DVec3> box = world.domain().space().box;
  Json materials = Json::array();
  for (std::size_t i = 0; i < world.palette().size(); ++i) materials.push_back(world.palette().name(i));
  const Json manifest{
      {"format", 1},
      {"kind", name_of(settings.kind)},
      {"seed", Json::parse(literal(settings.seed))},
      {"spacing", atlas.map.spacing},
      {"row_spacing",
       curvature > 0 || box ? atlas.map.spacing : atlas.area.down.width() / static_cast<double>(atlas.map.rows - 1)},
      {"max_error", max_error ? Json(*max_error + 0.0) : Json()},
      {"origin", {atlas.origin.x, atlas.origin.y, atlas.origin.z}},
      {"area", {atlas.area.across.low, atlas.area.down.low, atlas.area.across.high, atlas.area.down.high}},
      {"radius", curvature > 0 ? Json(world.domain().space().radius * settings.world_scale) : Json()},
      {"sea_level", sea ? Json(*sea) : Json()},
      {"size", box ? Json{box->x * settings.world_scale, box->y * settings.world_scale, box->z * settings.world_scale}
                   : Json()},
      {"height",
       box ? Json()
           : Json{{"min", heights.low}, {"max", heights.high}, {"width", atlas.map.width}, {"rows", atlas.map.rows}}},
      {"cells", Json::parse(cells_json(world, atlas))},
      {"materials", materials},
      {"files", files}};
  return manifest.dump(2) + "\n";
}

}  // namespace knoll
