#include "hydro/landscape.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/float_mode.hpp"
#include "field/raster.hpp"
#include "hydro/rows.hpp"

namespace knoll {
namespace {

const Path through_path{{"rivers", "through"}};

Diagnostics check_points(const Terrain& terrain, const Places& places) {
  const DVec2 last = DVec2(terrain.heights.width - 1, terrain.heights.rows - 1) * terrain.cell;
  Diagnostics faults;
  for (const std::vector<double>& place : places) {
    if (place.size() == 2 && place[0] >= 0 && place[0] <= last.x && place[1] >= 0 && place[1] <= last.y) continue;
    faults.push_back({.message = fmt::format("[{}] is not a point on the map", fmt::join(place, ", ")),
                      .hint = fmt::format("give [x, z], from [0, 0] to [{:g}, {:g}]", last.x, last.y),
                      .path = through_path});
  }
  return faults;
}

void warn_of_points_at_sea(const Terrain& terrain, const Places& places, Diagnostics& warnings) {
  for (const std::vector<double>& place : places) {
    if (bilinear(terrain.heights, place[0] / terrain.cell, place[1] / terrain.cell) > terrain.sea_level) continue;
    warnings.push_back(
        {.message = fmt::format("[{}] is in the sea, so no river runs through it", fmt::join(place, ", ")),
         .hint = "move it onto land",
         .path = through_path,
         .severity = Severity::warning});
  }
}

Result<Nearness> add_waters(Terrain& terrain, const WaterSettings& settings, const Jobs& jobs, Waters& waters) {
  fill_stray_sea(terrain);
  LakeMap lakes;
  {
    Drainage drainage;
    drainage.route(terrain.heights, {terrain.sea_level, 0.6F, terrain.seed.with("rivers")}, jobs);
    lakes = find_lakes(terrain, drainage, settings.lakes);
    Result<std::vector<River>> rivers = trace_rivers(terrain, drainage, lakes, settings.rivers, jobs);
    if (!rivers) return failure(rivers);
    waters.rivers = std::move(*rivers);
  }
  if (waters.rivers.empty()) return {};
  Nearness water = carve(terrain, waters.rivers, lakes, settings.rivers);
  spread(water, terrain.cell);
  trace_shores(terrain, lakes);
  waters.lakes = std::move(lakes.lakes);
  return water;
}

Grid<float> depths_of(const Terrain& terrain, Nearness water) {
  const auto cell = static_cast<float>(terrain.cell);
  for (std::size_t i = 0; i < water.levels.values.size(); ++i) {
    const float depth = water.levels.values[i] - terrain.heights.values[i];
    const float away = water.distances.values[i];
    // Ground beyond a bank is dry even where it lies lower than the water.
    water.levels.values[i] = away <= 0 ? depth : std::min(depth, -0.02F * std::max(0.0F, away - cell));
  }
  return std::move(water.levels);
}

}  // namespace

Params describe(WaterSettings& settings) {
  return {
      table("erosion", settings.erosion)
          .help("In a region, water cuts branching valleys, slopes crumble, and sediment builds fans and plains"),
      table("rivers", settings.rivers)
          .help("In a region, rivers from high ground to the sea. `count`, `catchment` or `through` turns them on"),
      table("lakes", settings.lakes)
          .help("Where there are rivers, or a `count` of lakes, hollows fill until they spill. Each has an outlet"),
      table("shore", settings.shore).help("In a region, how far the masks `beach` and `banks` reach"),
  };
}

Result<Landscape> shape_landscape(Terrain terrain, const WaterSettings& settings, const ErosionMaps& maps,
                                  const Jobs& jobs) {
  const ExactFloatMode mode;
  if (Diagnostics faults = check_points(terrain, settings.rivers.through); !faults.empty())
    return tl::unexpected(std::move(faults));
  Landscape land;
  {
    const Result<Eroded> eroded = erode(terrain, settings.erosion, maps, jobs);
    if (!eroded) return failure(eroded);
    land.sediment = to_mask(eroded->sediment);
    land.beach = make_beaches(terrain, settings.shore);
    if (const int sunk = sink_basins(terrain, eroded->draft, settings.lakes, jobs); sunk < settings.lakes.count) {
      land.warnings.push_back({.message = fmt::format("only {} of {} lakes found room", sunk, settings.lakes.count),
                               .hint = "make them smaller or shallower, or ask for fewer",
                               .path = {{"lakes", "count"}},
                               .severity = Severity::warning});
    }
  }
  warn_of_points_at_sea(terrain, settings.rivers.through, land.warnings);
  Result<Nearness> water;
  if (settings.rivers.is_wanted() || settings.lakes.count > 0) water = add_waters(terrain, settings, jobs, land.waters);
  if (!water) return failure(water);

  if (const Status status = report(jobs, "Finding masks", 0); !status) return failure(status);
  FlowMasks masks = flow_masks(terrain, *water, jobs);
  land.flow = std::move(masks.flow);
  land.wetness = std::move(masks.wetness);
  land.curvature = curvature_mask(terrain);
  if (!water->levels.empty()) land.banks = bank_mask(terrain, *water, settings.shore);
  land.depths = depths_of(terrain, std::move(*water));
  land.heights = std::move(terrain.heights);
  if (const Status status = report(jobs, "Finding masks", 1); !status) return failure(status);
  return land;
}

}  // namespace knoll
